package facts

// Expr is a value or a written type. Control flow is already resolved in it: a
// name points at the bindings that reach it, so inference never needs a position.
type Expr struct {
	Op    Op
	Role  Role
	Flags ExprFlags
	Name  Str
	// A and B are operands, whose meaning each Op gives.
	A, B int32
	// Start is where Name stands in the source, for an expression with a Role.
	Start int32
}

// Op is an expression's operation.
type Op uint8

const (
	// OpUnknown is a value that we cannot follow.
	OpUnknown Op = iota
	// OpName reads Name. A is what the file binds to it there, or 0 for nothing.
	OpName
	// OpMember reads Name from A. B, if set, is what is known to be in it there.
	OpMember
	// OpBinding is the value that declaration A binds.
	OpBinding
	// OpDeclared is declaration A seen from outside, where its written type holds.
	OpDeclared
	// OpImport is the module that the specifier Name refers to.
	OpImport
	// OpExport is what module A exports as Name.
	OpExport
	// OpStar is Name as the star import of module A supplies it, or else B.
	OpStar
	// OpUnion is A or B.
	OpUnion
	// OpCall calls A with the list B.
	OpCall
	// OpKeyword passes A as the argument Name of the call B.
	OpKeyword
	// OpSpread passes the elements of A.
	OpSpread
	// OpIndex subscripts A with the list B; as a type, it applies type arguments.
	OpIndex
	// OpSlice is a part of the sequence A.
	OpSlice
	// OpOperator applies A's method Name to B; as a type, "|" is a union.
	OpOperator
	// OpAwait is the result of awaiting A.
	OpAwait
	// OpElement is what iterating over A yields.
	OpElement
	// OpUnpack is item number B of A.
	OpUnpack
	// OpEnter is what entering the context manager A gives.
	OpEnter
	// OpInstance is an instance of the class or classes A.
	OpInstance
	// OpTyped is a value of the written type A.
	OpTyped
	// OpKey is the key Name in a literal of A's type: a field, or else the name B.
	OpKey
	// OpSelf is the receiver in class A.
	OpSelf
	// OpSuper is the receiver in class A, seen from past that class, or past the class B.
	OpSuper
	// OpBuiltin is an instance of the built-in class Name, with the values in the
	// list B as examples of its type arguments.
	OpBuiltin
	// OpTuple holds the list B.
	OpTuple
	// OpString is a string. Name is its text, if that could be a name or a dotted path.
	OpString
	// OpNumber is the integer B.
	OpNumber
	// OpBoolean is the truth value that is spelled Name.
	OpBoolean
	// OpNothing is the null that the Nothing B says.
	OpNothing
	// OpLiteral is the one value, spelled Name, of the built-in class that the Primitive B says.
	OpLiteral
	// OpWhole is the value that module A exports in place of itself, or else the module.
	OpWhole
	// OpMerge has the members of B, and those of A that B lacks.
	OpMerge
	// OpLookup is what A holds under the key B. Both are values, or both are types.
	OpLookup
	// OpFallback is A or, if that is unknown, B.
	OpFallback
	// OpAssigned is the variable or member A after it was given B.
	OpAssigned
	// OpTypeArguments, among a call's arguments, holds the list B of written types.
	OpTypeArguments
	// OpSupplied is the Supplier called Name, as the function B sees it. A is that function's class, if any.
	OpSupplied

	// What a place expects of the value that stands in it. This types the parameters of
	// a callback: each gets an OpParameter of the callback's place as its Value.

	// OpArgument is what the call A expects of item B in its list.
	OpArgument
	// OpParameter is parameter number B of a function A; -1 is its receiver.
	OpParameter
	// OpResult is what a function A returns.
	OpResult
	// OpExpected, among a call's arguments, says that its result should be an A.
	OpExpected
	// OpFits has no value. It says that A stands where only a value like B is valid.
	OpFits
	// OpAttributes is what a tag gives its component A: the list B of members, and of spreads.
	OpAttributes

	// OpGuard is A, known to pass the test B or, given Negated, to fail it. The operations after it are tests.
	OpGuard
	// OpIsInstance tests for an instance of the class A.
	OpIsInstance
	// OpIsPrimitive tests for an instance of the built-in class Name, which may be that of functions.
	OpIsPrimitive
	// OpEquals tests whether the member Name equals A.
	OpEquals
	// OpIsSet tests whether the member Name counts as true.
	OpIsSet
	// OpHas tests whether there is a member Name.
	OpHas
	// OpSatisfies tests by the call A, in which the subject is argument B; -1 is the receiver.
	OpSatisfies

	// Written types. Those from OpKeyOf on, and OpLookup, are computed from others. Each is
	// the Type of a nameless alias, which declares the type parameters that it introduces.

	// OpAnything is the type of every value.
	OpAnything
	// OpIntersection is both A and B.
	OpIntersection
	// OpTypeOf is the type of the value A.
	OpTypeOf
	// OpExtends is what the class A constructs, with the type arguments in the list B.
	OpExtends
	// OpPredicate is a truth value that says whether argument B is an A.
	OpPredicate
	// OpSubset is some of the values of A, and we do not follow which.
	OpSubset
	// OpKeyOf is any of the names of A's members.
	OpKeyOf
	// OpConditional has the list B: a subject, a pattern, and the types if it matches and if not.
	OpConditional
	// OpMapped has the list B: keys, the type under each, and what each is renamed to.
	// A is the type whose keys they are, if any.
	OpMapped

	opCount
)

// Primitive is the class of an OpLiteral.
type Primitive = int32

// The classes of literal.
const (
	StringLiteral Primitive = iota
	NumberLiteral
	BooleanLiteral
	SymbolLiteral
)

// Nothing tells apart the values of OpNothing.
type Nothing = int32

// Most languages have only the first. Never is the type that has no value at all.
const (
	Null Nothing = iota
	Undefined
	Never
)

// Role says how the source uses a name. Only expressions with one are references.
type Role uint8

const (
	// NoRole expressions are not references.
	NoRole Role = iota
	// Read is any use that has no better name.
	Read
	// Called names are called, constructed or applied as decorators.
	Called
	// Extended names are base classes.
	Extended
	// Imported names are bound by an import.
	Imported
	// ImportedModule is the module that an import statement names.
	ImportedModule
	// ImportPrefix is a package on the way to an imported module.
	ImportPrefix
	// Written members are assigned to.
	Written
	// Mentioned strings look like a declaration's dotted path.
	Mentioned
	// Echoed names repeat the reference A, as a closing tag does, and are no use of their own.
	Echoed
	// Patched names are the parts of a dotted path that a test replaces. They must exist, but
	// count as no use, since the whole string is Mentioned.
	Patched
)

// ExprFlags describe an expression.
type ExprFlags uint16

const (
	// InType names stand where a type is expected.
	InType ExprFlags = 1 << iota
	// InValue names stand where only a value can, in a language with two spaces.
	InValue
	// Deferred imports do not run when their file is imported.
	Deferred
	// Awaited marks the asynchronous form of OpElement and OpEnter.
	Awaited
	// OfClass makes OpSelf and OpSuper mean the class and not an instance.
	OfClass
	// Keywords makes OpSpread pass keyword arguments.
	Keywords
	// Constructs marks an OpCall that makes an object, in a language that tells the two apart.
	Constructs
	// Contextual arguments take their type from the call, so only later ones learn from them.
	Contextual
	// Negated makes OpGuard mean that the test failed.
	Negated
	// Replaces marks an OpAssigned to a variable that has no type of its own.
	Replaces
	// Implied marks an OpCall whose arguments the source does not spell as such.
	Implied
	// PassesResults marks an OpCall whose only argument is a call, and stands for all its results.
	PassesResults
	// Tolerated names stand where the code is ready for them to be missing, and Tolerated
	// calls where it is ready for their arguments to be refused.
	Tolerated
	// Discarded marks an OpCall that is a statement of its own.
	Discarded
	// Consumed values are tested, compared or computed with where they stand.
	Consumed
)

// Space returns the space in which the expression's name is looked up.
func (x *Expr) Space() Space {
	switch {
	case x.Flags&InType != 0:
		return TypeSpace
	case x.Flags&InValue != 0:
		return ValueSpace
	}
	return AnySpace
}

// operand says what an expression keeps in A or in B.
type operand uint8

const (
	// unlisted is what the table below has where a row is silent. In second place it is the same as plain.
	unlisted operand = iota
	// plain is a number, or nothing.
	plain
	exprOperand
	listOperand
	declOperand
)

// operands lets Shape walk any expression. Every Op needs a row, or an edit to its operands could go unnoticed.
var operands = [opCount][2]operand{
	OpUnknown:  {plain},
	OpImport:   {plain},
	OpString:   {plain},
	OpNumber:   {plain},
	OpBoolean:  {plain},
	OpNothing:  {plain},
	OpLiteral:  {plain},
	OpName:     {exprOperand},
	OpMember:   {exprOperand, exprOperand},
	OpBinding:  {declOperand},
	OpDeclared: {declOperand},
	OpExport:   {exprOperand},
	OpStar:     {exprOperand, exprOperand},
	OpUnion:    {exprOperand, exprOperand},
	OpCall:     {exprOperand, listOperand},
	OpKeyword:  {exprOperand, exprOperand},
	OpSpread:   {exprOperand},
	OpIndex:    {exprOperand, listOperand},
	OpSlice:    {exprOperand},
	OpOperator: {exprOperand, exprOperand},
	OpAwait:    {exprOperand},
	OpElement:  {exprOperand},
	OpUnpack:   {exprOperand},
	OpEnter:    {exprOperand},
	OpInstance: {exprOperand},
	OpTyped:    {exprOperand},
	OpKey:      {exprOperand, exprOperand},
	OpSelf:     {declOperand},
	OpSuper:    {declOperand, exprOperand},
	OpBuiltin:  {plain, listOperand},
	OpTuple:    {plain, listOperand},

	OpWhole:         {exprOperand},
	OpMerge:         {exprOperand, exprOperand},
	OpLookup:        {exprOperand, exprOperand},
	OpFallback:      {exprOperand, exprOperand},
	OpAssigned:      {exprOperand, exprOperand},
	OpTypeArguments: {plain, listOperand},
	OpSupplied:      {exprOperand, declOperand},
	OpArgument:      {exprOperand},
	OpParameter:     {exprOperand},
	OpResult:        {exprOperand},
	OpExpected:      {exprOperand},
	OpFits:          {exprOperand, exprOperand},
	OpAttributes:    {exprOperand, listOperand},
	OpGuard:         {exprOperand, exprOperand},
	OpIsInstance:    {exprOperand},
	OpIsPrimitive:   {plain},
	OpEquals:        {exprOperand},
	OpIsSet:         {plain},
	OpHas:           {plain},
	OpSatisfies:     {exprOperand},
	OpAnything:      {plain},
	OpIntersection:  {exprOperand, exprOperand},
	OpTypeOf:        {exprOperand},
	OpExtends:       {exprOperand, listOperand},
	OpPredicate:     {exprOperand},
	OpSubset:        {exprOperand},
	OpKeyOf:         {exprOperand},
	OpConditional:   {plain, listOperand},
	OpMapped:        {exprOperand, listOperand},
}

// Span returns where the reference e stands in the source.
func (f *File) Span(e ExprID) (start, end int32) {
	x := &f.Exprs[e]
	if x.Op == OpImport { // its Name is the whole specifier, and B the length of this part
		return x.Start, x.Start + x.B
	}
	return x.Start, x.Start + int32(len(f.Text(x.Name)))
}

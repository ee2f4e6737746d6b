package golang

import (
	"go/ast"
	"go/parser"
	"go/types"
	"strconv"
	"strings"

	"xfile/internal/code/lang"
)

// spell implements lang.Rules.Spell. It runs only when someone asks who implements what,
// so the index pays nothing for it.
func spell(name, signature string) *lang.Term {
	source := ""
	if strings.HasPrefix(signature, "type ") {
		_, source, _ = strings.Cut(signature, " = ")
	} else if _, rest, ok := strings.Cut(signature, name+"("); ok {
		source = "func(" + rest
	}
	written, err := parser.ParseExpr(source)
	if err != nil {
		return nil
	}
	return termOf(written)
}

var sameAs = map[string]string{"byte": "uint8", "rune": "int32"}

func termOf(written ast.Expr) *lang.Term {
	switch x := written.(type) {
	case *ast.Ident:
		if same, ok := sameAs[x.Name]; ok {
			return &lang.Term{Name: []string{same}}
		} else if x.Name == "any" {
			return compound("interface")
		}
		return &lang.Term{Name: []string{x.Name}}
	case *ast.SelectorExpr:
		return &lang.Term{Name: []string{types.ExprString(x.X), x.Sel.Name}}
	case *ast.BasicLit:
		return compound(x.Value)
	case *ast.ParenExpr:
		return termOf(x.X)
	case *ast.StarExpr:
		return compound("*", x.X)
	case *ast.Ellipsis:
		return compound("...", x.Elt)
	case *ast.ArrayType:
		if x.Len == nil {
			return compound("[]", x.Elt)
		}
		return compound("[n]", x.Len, x.Elt)
	case *ast.MapType:
		return compound("map", x.Key, x.Value)
	case *ast.ChanType:
		return compound("chan"+strconv.Itoa(int(x.Dir)), x.Value)
	case *ast.IndexExpr:
		return compound("instance", x.X, x.Index)
	case *ast.IndexListExpr:
		return compound("instance", append([]ast.Expr{x.X}, x.Indices...)...)
	case *ast.FuncType:
		params, _ := flatten(x.Params)
		results, _ := flatten(x.Results)
		return &lang.Term{Form: "func", Parts: []*lang.Term{compound("()", params...), compound("()", results...)}}
	case *ast.StructType:
		parts, names := flatten(x.Fields)
		return compound("struct"+names, parts...)
	case *ast.InterfaceType:
		parts, names := flatten(x.Methods)
		return compound("interface"+names, parts...)
	}
	return nil
}

func compound(form string, parts ...ast.Expr) *lang.Term {
	t := &lang.Term{Form: form}
	for _, part := range parts {
		t.Parts = append(t.Parts, termOf(part))
	}
	return t
}

// flatten gives each name in `a, b T` its own T.
func flatten(list *ast.FieldList) (parts []ast.Expr, names string) {
	if list == nil {
		return nil, ""
	}
	for _, field := range list.List {
		if len(field.Names) == 0 {
			parts, names = append(parts, field.Type), names+" "
		}
		for _, name := range field.Names {
			parts, names = append(parts, field.Type), names+" "+name.Name
		}
	}
	return parts, names
}

package syntax_test

// The languages import this package, so only an external test can link their grammars in.
import _ "xfile/analysis"

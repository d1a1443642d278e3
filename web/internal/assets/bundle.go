package assets

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"
)

// importClause matches the end of a static import, as the formatter writes it.
var importClause = regexp.MustCompile(`(?m) from "(\.[^"]+)";$`)

// Imports lists the entries and every module that they need, so that a page can fetch them all at once.
func Imports(entries ...string) []string {
	modules := slices.Clone(entries)
	for i := 0; i < len(modules); i++ {
		for _, clause := range importClause.FindAllSubmatch(files()[modules[i]].content, -1) {
			if name := path.Join(path.Dir(modules[i]), string(clause[1])); !slices.Contains(modules, name) {
				modules = append(modules, name)
			}
		}
	}
	return modules
}

// BundledName is what a module is called in the import map of InlineModules.
func BundledName(module string) string { return "towpath/" + module }

// InlineModules returns the imports of an import map that holds the modules themselves.
func InlineModules(entries ...string) map[string]string {
	imports := map[string]string{}
	for _, module := range Imports(entries...) {
		// A data address has no folder, so relative imports must become names.
		source := importClause.ReplaceAllStringFunc(string(files()[module].content), func(clause string) string {
			relative := importClause.FindStringSubmatch(clause)[1]
			return ` from "` + BundledName(path.Join(path.Dir(module), relative)) + `";`
		})
		imports[BundledName(module)] = dataAddress("text/javascript", []byte(source))
	}
	return imports
}

// InlineStyle joins stylesheets, with the font inside and the vendored files' licences on top.
func InlineStyle(sheets ...string) string {
	style := "/*\n" + strings.ReplaceAll(string(files()["vendor/LICENSES.txt"].content), "*/", "* /") + "*/\n"
	for _, sheet := range sheets {
		style += string(files()[sheet].content)
	}
	return strings.Replace(style, "../vendor/inter.woff2", dataAddress("font/woff2", files()["vendor/inter.woff2"].content), 1)
}

func dataAddress(contentType string, content []byte) string {
	return "data:" + contentType + ";base64," + base64.StdEncoding.EncodeToString(content)
}

package rojo

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// scope is what a project file decides about the files below it.
type scope struct {
	project       *ProjectFile
	outer         *scope
	ignores       []ignoreRule
	rules         []fileRule
	legacyScripts bool
}

type ignoreRule struct {
	glob
	includes bool
}

type fileRule struct {
	SyncRule
	pattern, exclude glob
}

func newScope(project *ProjectFile, outer *scope) (*scope, error) {
	s := &scope{project: project, outer: outer, legacyScripts: project.EmitLegacyScripts == nil || *project.EmitLegacyScripts}
	if outer != nil {
		s.ignores = slices.Clone(outer.ignores)
	}
	for i, text := range project.GlobIgnorePaths {
		pattern, includes := strings.CutPrefix(text, "!")
		compiled, err := compileGlob(s.dir(), pattern)
		if err != nil {
			return nil, project.doc.Find("globIgnorePaths", i).Fault("%q is not a valid glob", text)
		}
		s.ignores = append(s.ignores, ignoreRule{compiled, includes})
	}
	for i, rule := range project.SyncRules {
		pattern, patternErr := compileGlob(s.dir(), rule.Pattern)
		exclude, excludeErr := compileGlob(s.dir(), rule.Exclude)
		switch {
		case rule.Pattern == "" || errors.Join(patternErr, excludeErr) != nil:
			return nil, project.doc.Find("syncRules", i).Fault("the sync rule's pattern is missing, or is not a valid glob")
		case !rule.Use.known():
			return nil, project.doc.Find("syncRules", i, "use").Fault("%q is not a kind of file that Rojo knows", rule.Use)
		}
		s.rules = append(s.rules, fileRule{rule, pattern, exclude})
	}
	return s, nil
}

func (s *scope) dir() string { return filepath.Dir(s.project.Path()) }

func (s *scope) within(projectPath string) bool {
	return s != nil && (s.project.Path() == projectPath || s.outer.within(projectPath))
}

func (s *scope) ignoresPath(path string) bool {
	for _, rule := range slices.Backward(s.ignores) {
		if rule.matches(path) {
			return !rule.includes
		}
	}
	return false
}

// meaning returns what a file becomes, and under which name.
func (s *scope) meaning(path string) (Kind, string) {
	fileName := filepath.Base(path)
	if slices.Contains(initFiles, fileName) {
		return ignored, ""
	}
	for _, rule := range s.rules {
		if !rule.pattern.matches(path) || rule.exclude.matches(path) {
			continue
		}
		if rule.Suffix == "" {
			return rule.Use, stem(fileName)
		}
		return rule.Use, strings.TrimSuffix(fileName, rule.Suffix)
	}
	return builtInMeaning(fileName)
}

// glob is a pattern as Rojo reads it: relative to its project's folder, and * crosses folders.
type glob struct {
	base string
	rule *regexp.Regexp
}

func (g glob) matches(path string) bool {
	relative, err := filepath.Rel(g.base, path)
	return err == nil && g.rule.MatchString(filepath.ToSlash(relative))
}

func compileGlob(base, pattern string) (glob, error) {
	var expression strings.Builder
	braces := 0
	for i := 0; i < len(pattern); i++ {
		rest := pattern[i:]
		switch {
		case strings.HasPrefix(rest, "**/") && (i == 0 || strings.ContainsAny(pattern[i-1:i], "/{,")):
			expression.WriteString("(?:.*/)?")
			i += 2
		case rest[0] == '*':
			expression.WriteString(".*")
		case rest[0] == '?':
			expression.WriteString(".")
		case rest[0] == '[':
			members, _, closed := strings.Cut(rest[1:], "]")
			if !closed {
				return glob{}, errors.New("unclosed [")
			}
			i += len(members) + 1
			if others, negated := strings.CutPrefix(members, "!"); negated {
				members = "^" + others
			}
			expression.WriteString("[" + members + "]")
		case rest[0] == '{':
			braces++
			expression.WriteString("(?:")
		case rest[0] == ',' && braces > 0:
			expression.WriteString("|")
		case rest[0] == '}' && braces > 0:
			braces--
			expression.WriteString(")")
		case rest[0] == '\\' && len(rest) > 1:
			i++
			expression.WriteString(regexp.QuoteMeta(rest[1:2]))
		default:
			expression.WriteString(regexp.QuoteMeta(rest[:1]))
		}
	}
	rule, err := regexp.Compile("(?s)^" + expression.String() + "$")
	return glob{base, rule}, err
}

// Command surface lists what a release promises to keep besides its .proto files: the
// exported Go names of the module in the working directory, and the subcommands and flags
// of the programs given. It prints a sorted line for each, so a line that goes is a break.
package main

import (
	"fmt"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	lines, err := goNames()
	if err != nil {
		log.Fatal(err)
	}
	for _, program := range os.Args[1:] {
		flags, err := commandLine(program)
		if err != nil {
			log.Fatal(err)
		}
		lines = append(lines, flags...)
	}
	slices.Sort(lines)
	fmt.Println(strings.Join(slices.Compact(lines), "\n"))
}

func goNames() (lines []string, err error) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, "./...")
	if err != nil {
		return nil, err
	}
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			return nil, p.Errors[0]
		}
		path := strings.TrimPrefix(p.PkgPath, p.Module.Path+"/")
		// buf checks what is generated from the .proto files.
		if p.Name == "main" || slices.Contains(strings.Split(path, "/"), "internal") || strings.HasPrefix(path, "proto/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				for _, line := range describe(object) {
					lines = append(lines, path+": "+line)
				}
			}
		}
	}
	return lines, nil
}

// describe gives a struct a line for each field, since it may gain more. An interface
// has one line, since another method would break those who implement it.
func describe(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", object.Name(), spell(object.Type()), object.Val())}
	case *types.Func:
		return []string{"func " + object.Name() + strings.TrimPrefix(spell(object.Type()), "func")}
	case *types.Var:
		return []string{"var " + object.Name() + " " + spell(object.Type())}
	}

	name, underlying := object.Name(), object.Type().Underlying()
	_, declared, _ := strings.Cut(spell(object.Type()), ".")
	fields, isStruct := underlying.(*types.Struct)
	lines := []string{"type " + declared + " " + spell(underlying)}
	if isStruct {
		lines[0] = "type " + declared + " struct"
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, "field "+name+"."+field.Name()+" "+spell(field.Type()))
			}
		}
	}
	if named, ok := object.Type().(*types.Named); ok {
		for method := range named.Methods() {
			if method.Exported() {
				lines = append(lines, "method "+name+"."+method.Name()+strings.TrimPrefix(spell(method.Type()), "func"))
			}
		}
	}
	return lines
}

func spell(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// commandLine asks a program for its subcommands and flags, as a shell's completion does.
func commandLine(program string, words ...string) ([]string, error) {
	command := strings.Join(append([]string{filepath.Base(program)}, words...), " ")
	flags, err := complete(program, words, "-")
	if err != nil {
		return nil, err
	}
	lines := []string{command}
	for _, flag := range flags {
		lines = append(lines, command+" "+flag)
	}

	subcommands, err := complete(program, words, "")
	for _, subcommand := range subcommands {
		if err == nil && subcommand != "help" && subcommand != "completion" {
			var more []string
			more, err = commandLine(program, append(slices.Clone(words), subcommand)...)
			lines = append(lines, more...)
		}
	}
	return lines, err
}

// complete returns the completions that have a description, which those of arguments lack.
func complete(program string, words []string, prefix string) (names []string, err error) {
	output, err := exec.Command(program, slices.Concat([]string{"__complete"}, words, []string{prefix})...).Output()
	for line := range strings.Lines(string(output)) {
		if name, _, described := strings.Cut(line, "\t"); described {
			names = append(names, name)
		}
	}
	return names, err
}

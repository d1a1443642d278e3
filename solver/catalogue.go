package solver

import (
	"bytes"
	"strings"

	"towpath/logs"
	"towpath/solver/input"
)

// Catalogue is the list of problems that a program offers.
type Catalogue []Problem

// Named returns the problem that a log or a spec names.
func (c Catalogue) Named(name string) (Problem, error) {
	for _, problem := range c {
		if problem.Info().Name == name {
			return problem, nil
		}
	}
	return nil, input.Errorf(0, "this Towpath has no problem called %q", name)
}

// Recognise returns the problem that the document is an input for.
func (c Catalogue) Recognise(doc input.Document) (Problem, error) {
	accepted := make([]string, len(c))
	for i, problem := range c {
		if problem.Recognises(doc) {
			return problem, nil
		}
		accepted[i] = problem.Info().Accepts
	}
	return nil, input.Errorf(doc.FirstLine(), "this is not %s or a recorded run", strings.Join(accepted, ", "))
}

// IsRecord reports whether the document is a log, in any format that ReadRecord takes.
func (c Catalogue) IsRecord(doc input.Document) bool {
	return isLog(doc) || c.importerOf(doc) != nil
}

// ReadRecord reads a Towpath log, or converts another program's record to one.
// Companions are the files that came with it.
func (c Catalogue) ReadRecord(doc input.Document, companions []input.Document) (*logs.Log, error) {
	text := doc.Text
	if !isLog(doc) {
		importer := c.importerOf(doc)
		if importer == nil {
			return nil, input.Errorf(doc.FirstLine(), "this is not a recorded run")
		}
		var err error
		if text, err = importer.Import(doc, companions); err != nil {
			return nil, err
		}
	}
	log, err := logs.Parse(text)
	if err != nil {
		return nil, input.AsError(err)
	}
	return log, nil
}

// Verify replays a log under the rules of its problem.
func (c Catalogue) Verify(log *logs.Log) (Verdict, error) {
	problem, err := c.Named(log.Start.Problem)
	if err != nil {
		return Verdict{}, err
	}
	return problem.Verify(log)
}

func (c Catalogue) importerOf(doc input.Document) Importer {
	for _, problem := range c {
		if importer, ok := problem.(Importer); ok && importer.Imports(doc) {
			return importer
		}
	}
	return nil
}

func isLog(doc input.Document) bool {
	text := bytes.TrimSpace(doc.Text)
	return bytes.HasPrefix(text, []byte("{")) && bytes.Contains(text, []byte(`"seq"`)) && bytes.Contains(text, []byte(`"type"`)) &&
		bytes.Contains(text, []byte(`"data"`))
}

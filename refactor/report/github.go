package report

import (
	"bytes"
	"fmt"
	"strings"
)

var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// annotations prints a workflow command of GitHub Actions for each group of findings.
func (r *Result) annotations(out *bytes.Buffer, style Style) {
	for _, section := range r.sections(style.limit(defaultLimit)) {
		for _, group := range section.groups {
			f := group[0]
			command := string(f.level())
			if f.level() == noteLevel {
				command = "notice"
			}
			fmt.Fprintf(out, "::%s title=tfshift %s", command, f.Rule.Name)
			if f.Position.File != "" {
				fmt.Fprintf(out, ",file=%s,line=%d", annotationProperty.Replace(harmless(f.Position.File)), max(f.Position.Line, 1))
			}
			fmt.Fprintf(out, "::%s\n", annotationMessage.Replace(description(group, style.limit(defaultLimit))))
		}
	}
}

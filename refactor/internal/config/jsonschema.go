package config

// reading says what a JSON string stands for.
type reading uint8

const (
	asTemplate reading = iota
	asLiteral
	asExpression // a reference, keyword or type, with no ${ } around it
)

// jsonSchema holds what JSON syntax leaves unsaid about a type of block.
type jsonSchema struct {
	labels   int
	strings  reading            // how arguments are read
	except   map[string]reading // those that are read otherwise
	blocks   map[string]*jsonSchema
	anyBlock *jsonSchema // if set, there are no arguments
	open     bool        // a provider defines the rest, and dynamic blocks may occur
}

func (s *jsonSchema) reading(name string) reading {
	if r, ok := s.except[name]; ok {
		return r
	}
	return s.strings
}

// nested returns the schema of the blocks called name, or nil for an argument.
func (s *jsonSchema) nested(name string) *jsonSchema {
	switch block, ok := s.blocks[name]; {
	case ok:
		return block
	case s.open && name == "dynamic":
		return dynamicSchema
	}
	return s.anyBlock
}

type (
	readings = map[string]reading
	schemas  = map[string]*jsonSchema
)

var (
	plainSchema    = &jsonSchema{}
	literalSchema  = &jsonSchema{strings: asLiteral}
	providerSchema = &jsonSchema{open: true}
	dynamicSchema  = &jsonSchema{
		labels: 1, except: readings{"iterator": asExpression}, blocks: schemas{"content": providerSchema},
	}
	lifecycleSchema = &jsonSchema{
		except: readings{"ignore_changes": asExpression, "replace_triggered_by": asExpression},
		blocks: schemas{
			"precondition": plainSchema, "postcondition": plainSchema,
			"action_trigger": {except: readings{"events": asExpression, "actions": asExpression}},
		},
	}
	provisionerSchema = &jsonSchema{
		labels: 1, except: readings{"when": asExpression, "on_failure": asExpression},
		blocks: schemas{"connection": plainSchema},
	}
	references = readings{"provider": asExpression, "depends_on": asExpression}
	dataSchema = &jsonSchema{
		labels: 2, open: true, except: references, blocks: schemas{"lifecycle": lifecycleSchema, "_": providerSchema},
	}

	fileSchema = &jsonSchema{anyBlock: literalSchema, blocks: schemas{
		"terraform": {strings: asLiteral, blocks: schemas{
			"backend":            {labels: 1, strings: asLiteral},
			"cloud":              {strings: asLiteral, blocks: schemas{"workspaces": literalSchema}},
			"provider_meta":      {labels: 1, strings: asLiteral},
			"required_providers": literalSchema,
		}},
		"provider": {labels: 1, open: true, blocks: schemas{"_": providerSchema}},
		"variable": {
			labels: 1, strings: asLiteral, except: readings{"type": asExpression},
			blocks: schemas{"validation": plainSchema},
		},
		"locals": plainSchema,
		"output": {
			labels: 1, blocks: schemas{"precondition": plainSchema},
			except: readings{"type": asExpression, "depends_on": asExpression, "description": asLiteral, "deprecated": asLiteral},
		},
		"module": {
			labels: 1, except: readings{"providers": asExpression, "depends_on": asExpression},
			blocks: schemas{"lifecycle": plainSchema, "_": plainSchema},
		},
		"resource": {labels: 2, open: true, except: references, blocks: schemas{
			"lifecycle": lifecycleSchema, "_": providerSchema, "provisioner": provisionerSchema, "connection": plainSchema,
		}},
		"data":      dataSchema,
		"ephemeral": dataSchema,
		"action":    {labels: 2, except: references, blocks: schemas{"config": providerSchema}},
		"check":     {labels: 1, blocks: schemas{"data": dataSchema, "assert": plainSchema}},
		"moved":     {strings: asExpression},
		"import":    {except: readings{"to": asExpression, "provider": asExpression}},
		"removed": {strings: asExpression, blocks: schemas{
			"lifecycle": plainSchema, "provisioner": provisionerSchema, "connection": plainSchema,
		}},
	}}
)

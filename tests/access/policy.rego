package ntk

readable contains chunk.id if {
	some chunk in input.chunks
	is_number(chunk.metadata.level)
	chunk.metadata.level <= input.subject.attributes.clearance
}

# Not a set of ids: what a mistaken URL would get.
allow := true

package ntk

readable contains chunk.id if {
	some chunk in input.chunks
	is_number(chunk.metadata.level)
	chunk.metadata.level <= input.subject.attributes.clearance
}

# Not a set of ids: what a mistaken URL would get.
allow := true

# Rules for filter_for="compile". Each has conditions that can be translated, and some that cannot.
by_team contains chunk.id if {
	some chunk in input.chunks
	some team in input.subject.groups
	team in chunk.metadata.teams
	not barred(chunk)
}

by_team contains chunk.id if {
	some chunk in input.chunks
	chunk.metadata.public == true
}

barred(chunk) if input.subject.id in chunk.metadata.barred

by_anything contains chunk.id if {
	chunk := input.chunks[_]
	chunk.metadata.teams[_] in input.subject.groups
	chunk.metadata.site in {"north", "south"}
	startswith(chunk.metadata.site, "n")
}

by_anything contains chunk.id if {
	some chunk in input.chunks
	chunk.metadata.owner.name == input.subject.id
	is_number(chunk.metadata.level)
	2 < chunk.metadata.level
}

by_flag contains chunk.id if {
	some chunk in input.chunks
	chunk.metadata.public
}

by_other_chunk contains chunk.id if {
	some chunk in input.chunks
	some other in input.chunks
	other.metadata.site == "north"
}

by_exclusion contains chunk.id if {
	some chunk in input.chunks
	not chunk.metadata.site == "south"
}

# Each subject meets one condition that looks like one of the above, and means something else.
by_lookalike contains chunk.id if {
	some chunk in input.chunks
	looks_alike(input.subject.id, chunk.metadata)
}

looks_alike("a field in a field", metadata) if metadata.site in metadata.teams

looks_alike("a value in an item", metadata) if "a" in metadata.barred[_]

looks_alike("a field in an object", metadata) if metadata.site in {"home": "north"}

looks_alike("a whole list", metadata) if metadata.teams == ["north", "b"]

looks_alike("the order of text", metadata) if metadata.site > "m"

looks_alike("the order of an item", metadata) if metadata.teams[_] > 1

looks_alike("a list that holds false", metadata) if metadata.public

looks_alike("text above a number", metadata) if {
	is_number(metadata.level)
	is_string(metadata.site)
	metadata.site > 1
}

by_id contains chunk.id if {
	some chunk in input.chunks
	chunk.id == "3"
}

# It yields what one chunk says, which is the id of another.
by_pointer contains chunk.metadata.owner if {
	some chunk in input.chunks
	chunk.metadata.site == "north"
}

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

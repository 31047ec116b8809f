extends LeashTest

const Manual := preload("manual.gd")
const Reference := preload("reference.gd")


func test_the_reference_is_complete_and_current():
	var reference := Reference.new()
	equal(reference.undocumented, [], "these need a doc comment")
	check(Manual.read(Reference.PAGE) == reference.text, "run `cargo xtask reference`")

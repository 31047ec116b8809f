extends SaveTest
## A file that release 0.1.0 wrote of the scene below must always load whole. Never edit it.

const SAVE := "res://tests/save/written_by_0_1_0.json"
## From (-3, 1.5) to a pillar's corner at (-0.5, -0.5), along its side, and on to (3, 1.5).
const WRAPPED := 1.0 + 2.0 * sqrt(2.5 * 2.5 + 2.0 * 2.0)


## Everything but the ropes. One of the two pillars has the name that Godot gives it.
func build() -> void:
	named(block(Vector3.ZERO, Vector3(1, 4, 1)), "Pillar")
	block(Vector3(0, 10, 0), Vector3(1, 4, 1))
	for level in 2:
		named(anchor(Vector3(-3, 10 * level, 1.5)), "Left%d" % level)
		named(anchor(Vector3(3, 10 * level, 1.5)), "Right%d" % level)
	named(anchor(Vector3(20, 5, 0)), "Hook")
	named(anchor(Vector3(20, 4, 0)), "Ring")
	ball(Vector3(20, 1, 0), 10.0).set_meta("leash_id", 7)
	named(LeashArtifact.new(), "Artifact", named(block(Vector3(24, 5, 0)), "Player"))


func test_it_loads_whole_and_carries_on():
	build()
	var loaded := restore(FileAccess.get_file_as_string(SAVE))
	equal(loaded.size(), 4)
	equal($Player/Artifact.get_held_leashes(), [loaded[3]])
	equal([loaded[3].style.shape, loaded[3].style.width], [LeashStyle.SHAPE_SIMULATED, 0.08])
	equal([$Hoist.guides, $Hoist.node_b.get_meta("leash_id")], [[$Ring], 7])
	equal([$Hoist.inextensible, $Hoist.is_reeling()], [true, true])
	await seconds(4.0)
	near(loaded[0].get_span(), WRAPPED, 0.01, "round the named pillar")
	near(loaded[1].get_span(), WRAPPED, 0.01, "round the unnamed one")
	near($Hoist.node_b.position.y, 3.0, 0.01)
	within($Hoist.get_tension(), 10.0 * G, 0.01)

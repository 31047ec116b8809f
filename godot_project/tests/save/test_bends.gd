extends SaveTest
## A rope that is wrapped round a pillar loads wrapped, however the pillar comes back.

const PILLAR := Vector3(1, 4, 1)
## From (-3, 1.5) to the pillar's corner at (-0.5, -0.5), along its side, and on to (3, 1.5).
const WRAPPED := 1.0 + 2.0 * sqrt(2.5 * 2.5 + 2.0 * 2.0)


func unnamed_pillar() -> Node3D:
	return add_box(StaticBody3D.new(), PILLAR)


func pillar(kind: String) -> Node3D:
	var node: Node3D
	match kind:
		"grid_map":
			node = GridMap.new()
			node.position = -node.cell_size / 2.0
			node.mesh_library = MeshLibrary.new()
			node.mesh_library.create_item(0)
			var shape := BoxShape3D.new()
			shape.size = PILLAR
			node.mesh_library.set_item_shapes(0, [shape, Transform3D.IDENTITY])
			node.set_cell_item(Vector3i.ZERO, 0)
		"csg":
			node = CSGBox3D.new()
			node.size = PILLAR
			node.use_collision = true
		"static":
			node = unnamed_pillar()
		_:
			node = add_box(AnimatableBody3D.new(), PILLAR)
			node.sync_to_physics = kind == "synced lift"
	node.name = "Pillar"
	return node


func yard(pillars: Array, z := 1.5, at := Vector3.ZERO) -> Node3D:
	var level := Node3D.new()
	pillars.map(level.add_child)
	named(Marker3D.new(), "Left", level).position = Vector3(-3, 0, z)
	named(Marker3D.new(), "Right", level).position = Vector3(3, 0, z)
	return place(level, at)


## The rope is just long enough, and snaps if a load gives it a longer path even for a tick.
func save_wrapped(pillars: Array) -> String:
	var level := yard(pillars, -3.0)
	var leash := Leash.between(level.get_node("Left"), level.get_node("Right"), WRAPPED + 0.1)
	leash.obstruction = Leash.OBSTRUCTION_WRAP
	level.add_child(leash)
	await ticks(3)
	for _tick in 10:
		leash.node_a.position.z += 0.45
		leash.node_b.position.z += 0.45
		await ticks(1)
	var text := LeashSave.to_json(level)
	level.free()
	await ticks(2)
	return text


## As the first release wrote it.
func without_places(text: String) -> String:
	var document: Dictionary = JSON.parse_string(text)
	for bend: Dictionary in document.leashes[0].bends:
		bend.erase("at")
		bend.erase("origin")
	return JSON.stringify(document)


func loads_wrapped(level: Node3D, text: String, what: String, from_tick := 0) -> void:
	var leash: Leash = restore(text, level)[0]
	for tick in 12:
		if tick >= from_tick:
			near(leash.get_span(), WRAPPED, 0.01, "%s, tick %d" % [what, tick])
		await ticks(1)
	level.get_node("Right").position.z -= 0.5
	level.get_node("Left").position.z -= 3.0
	level.get_node("Right").position.z -= 2.5
	await ticks(2)
	near(leash.get_span(), 6.0, 0.01, what + " unwraps")
	level.free()


func test_in_the_frame_that_adds_the_level():
	for kind in ["static", "grid_map", "csg", "synced lift"]:
		var text := await save_wrapped([pillar(kind)])
		await loads_wrapped(yard([pillar(kind)]), text, kind + " in a tick")
		await frames(1)
		await loads_wrapped(yard([pillar(kind)]), text, kind + " in a frame")
		var bystander := rope(anchor(Vector3.UP * 9), anchor(Vector3.UP * 8), 2.0)
		await ticks(2)
		await get_tree().create_timer(0.0, true, true).timeout
		await loads_wrapped(yard([pillar(kind)]), text, kind + " on a timer")
		bystander.free()


func test_on_a_lift_that_was_just_put_back():
	for kind in ["synced lift", "lift", "static"]:
		var text := await save_wrapped([pillar(kind)])
		for is_old in [false, true]:
			var level := yard([pillar(kind)])
			level.get_node("Pillar").position.y = 12.0
			await ticks(3)
			level.get_node("Pillar").position = Vector3.ZERO
			await loads_wrapped(
				level, without_places(text) if is_old else text, kind, 2 * int(is_old)
			)


func test_a_save_straight_after_a_load_keeps_the_bends():
	var text := await save_wrapped([pillar("synced lift")])
	var level := yard([pillar("synced lift")])
	level.get_node("Pillar").position.y = 12.0
	await ticks(3)
	level.get_node("Pillar").position = Vector3.ZERO
	restore(text, level)
	await loads_wrapped(level, LeashSave.to_json(level), "saved again")


func test_on_one_of_many_unnamed_pillars_in_a_level_that_has_moved():
	var crowd := func():
		var pillars := range(3).map(func(_index): return unnamed_pillar())
		pillars[0].position.z = 9.0
		pillars[2].position.z = -9.0
		return pillars
	var text := await save_wrapped(crowd.call())
	await loads_wrapped(yard(crowd.call(), 1.5, Vector3(40, 3, 0)), text, "in a crowd")

	# The pillar's old name has gone to another.
	var level := yard(crowd.call())
	var old_name: String = JSON.parse_string(text).leashes[0].bends[0].collider
	await loads_wrapped(level, text.replace(old_name, level.get_child(0).name), "misnamed")


func test_an_old_save_finds_the_only_unnamed_pillar():
	var text := without_places(await save_wrapped([unnamed_pillar()]))
	await loads_wrapped(yard([unnamed_pillar()]), text, "old")


func test_a_pillar_that_is_gone_is_reported():
	for original in [pillar("static"), unnamed_pillar()]:
		var text := await save_wrapped([original])
		var elsewhere := unnamed_pillar()
		elsewhere.position.z = 9.0
		var level := yard([elsewhere])
		var result := LeashSave.from_json(level, text)
		var key: String = JSON.parse_string(text).leashes[0].bends[0].collider
		equal(result.warnings, ["leashes[0].bends: %s is not there" % key])
		await ticks(12)
		near(result.leashes[0].get_span(), 6.0, 0.001)
		level.free()

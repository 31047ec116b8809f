@tool
extends EditorTest
## The buttons and the inspector.

const TIE := "Tie with a leash"
const FIT := "Fit length to ends"


func test_two_nodes_are_tied_undone_saved_and_reopened():
	var post = block(Vector3(-2, 3, 0))
	var box = crate(Vector3(1, -1, 0))
	await select([post])
	equal(button(TIE), null, "one node is not enough")
	await select([post, box])
	await screenshot("tie")
	await press(button(TIE))
	var leash = scene.get_node("Leash")
	equal([leash.node_a, leash.node_b, leash.max_length], [post, box, 5.0])
	equal(EditorInterface.get_inspector().get_edited_object(), leash)
	equal(await warning(leash), "")
	await undo()
	check(not scene.has_node("Leash"))
	await undo(true)
	await reopen()
	leash = scene.get_node("Leash")
	equal([leash.node_a.name, leash.node_b.name], [&"StaticBody3D", &"RigidBody3D"])
	equal(leash.max_length, 5.0)


func test_the_scene_dock_offers_the_tie():
	var ends = [anchor(), anchor(Vector3.RIGHT)]
	await select(ends)
	var tree = dock_row(ends[0]).get_tree()
	var row = tree.get_item_area_rect(dock_row(ends[0]))
	await click(tree.global_position + row.get_center(), MOUSE_BUTTON_RIGHT)
	var menus = EditorInterface.get_base_control().find_children("*", "PopupMenu", true, false)
	var menu = menus.filter(func(found): return found.visible)[0]
	var index = range(menu.item_count).map(menu.get_item_text).find(TIE)
	menu.id_pressed.emit(menu.get_item_id(index))
	menu.hide()
	equal(scene.get_node("Leash").max_length, 1.0)


func test_the_length_is_fitted_through_a_guide_that_comes_later():
	var leash = rope(anchor(), null, 1.0)
	await select([leash])
	check(button(FIT).disabled)
	leash.node_b = anchor(Vector3(2, 1.5, 0))
	leash.guides = [anchor(Vector3(0, 1.5, 0))]
	await reopen()
	leash = scene.get_node("Leash")
	await select([leash])
	await press(button(FIT))
	equal(leash.max_length, 3.5)
	await undo()
	equal(leash.max_length, 1.0)


func test_guides_are_edited_as_an_array_of_nodes():
	var leash = rope(anchor(), anchor(Vector3.RIGHT), 8.0)
	var ring = anchor(Vector3.UP)
	await select([leash])
	var header = controls("Button", field("guides"))[0]
	check(header.text.contains("Node3D"), header.text)
	await press(header)
	await press(button("Add Element"))
	equal(leash.guides, [null])
	var slot = controls("EditorPropertyNodePath", field("guides"))[0]
	slot.emit_changed(slot.get_edited_property(), ring)
	await settle()
	await screenshot("guides")
	near(leash.get_span(), 1.0 + sqrt(2.0), 1e-6)
	await reopen()
	equal(scene.get_node("Leash").guides, [scene.get_child(3)])


func test_an_infinite_limit_is_kept_set_and_taken_off():
	var leash = rope(anchor(), anchor(Vector3.RIGHT), 2.0, {break_force = INF})
	await select([leash])
	await screenshot("infinite")
	equal([leash.break_force, leash.reel_max_force], [INF, INF])
	await press(controls("CheckBox", field("reel_max_force"))[0])
	equal(leash.reel_max_force, 1000.0)
	controls("EditorSpinSlider", field("reel_max_force"))[0].value = 50000.0
	equal(leash.reel_max_force, 50000.0)
	await settle()
	await press(controls("CheckBox", field("reel_max_force"))[0])
	await reopen()
	leash = scene.get_node("Leash")
	equal([leash.break_force, leash.reel_max_force], [INF, INF])


func test_idle_fields_are_hidden_and_still_saved():
	var settings = {stiffness = 123.0, break_window = 0.25, collision_mask = 4}
	var leash = rope(anchor(), crate(Vector3.DOWN), 2.0, settings)
	leash.style = LeashStyle.new()
	await select([leash])
	await _toggles(leash, "inextensible", true, ["stiffness", "damping"])
	await _toggles(leash.node_b, "freeze", true, ["stiffness", "damping"], true)
	await _toggles(leash, "break_force", 0.0, ["break_window"])
	for shape in [LeashStyle.SHAPE_SIMULATED, LeashStyle.SHAPE_CATENARY, LeashStyle.SHAPE_SAG]:
		leash.style.shape = shape
		await settle()
		check(field("collision_mask") != null, "every shape rests on what it names")
	leash.node_b.freeze = false
	await reopen()
	leash = scene.get_node("Leash")
	for property in settings:
		equal(leash.get(property), settings[property], property)


func test_the_other_classes_hide_idle_fields():
	var artifact = add(LeashArtifact.new())
	await select([artifact])
	await _toggles(artifact, "inextensible", true, ["stiffness", "damping"])
	var template = load(write_scene(Leash.new(), "template"))
	await _toggles(artifact, "leash_scene", template, ["max_leash_length", "break_force", "style"])
	var grapple = add(LeashGrapple.new())
	await select([grapple])
	await _toggles(grapple, "disconnect_on_los_break", true, ["wrap_around_corners"])
	await _toggles(grapple, "target_group", &"", ["aim_assist_angle"])
	await _toggles(grapple, "fire_action", &"", ["hold_to_swing"])
	for body in [crate(Vector3.ZERO), add(CharacterBody3D.new())]:
		await select([add(LeashAttachable.new(), body)])
		equal(field("pull_strength") != null, body is CharacterBody3D)


func test_every_node_has_its_icon():
	for type in ClassDB.get_class_list():
		if type.begins_with("Leash") and ClassDB.is_parent_class(type, "Node"):
			if (
				not ClassDB.can_instantiate(type)
				or ClassDB.class_get_property_list(type, true).is_empty()
			):
				continue
			var node = add(ClassDB.instantiate(type))
			await settle()
			var icon = dock_row(node).get_icon(0).resource_path
			equal(icon, "res://addons/leash/icons/%s.svg" % type.to_snake_case())
	await screenshot("icons")


## Setting the property hides these fields, or with `shown` brings them back.
func _toggles(object, property, value, fields, shown := false):
	for each in fields:
		equal(field(each) != null, not shown, "%s before %s" % [each, property])
	object.set(property, value)
	await settle()
	for each in fields:
		equal(field(each) != null, shown, "%s after %s" % [each, property])

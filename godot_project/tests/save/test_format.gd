extends SaveTest
## The version 1 file must load, with this meaning, in every later release. Never edit it.


func test_version_1_loads_its_ends_and_settings():
	build_yard()
	var result := LeashSave.load_file(self, VERSION_1)
	equal([result.ok, result.error, result.warnings], [true, "", []])
	equal(result.leashes.size(), 5)
	equal(result.missing.map(func(entry): return [entry.index, entry.name]), [[5, "Stray"]])

	var hoist: Leash = $Rigging/Hoist
	var expected := {
		node_a = hoist,
		offset_b = Vector3(0, 0.25, 0),
		response_a = Leash.RESPONSE_ANCHOR,
		response_b = Leash.RESPONSE_SHARE,
		max_length = 7.5,
		min_length = 1,
		mode = Leash.MODE_RATCHET,
		stiffness = 900,
		damping = 45,
		inextensible = true,
		break_force = INF,
		break_window = 0.1,
		reel_max_force = 2500,
		obstruction = Leash.OBSTRUCTION_BREAK,
		collision_mask = 6,
		guides = [$Rigging/Pulley],
		position = Vector3(0, 5, 0),
		style = load("res://addons/leash/styles/chain.tres"),
	}
	for property in expected:
		equal(hoist.get(property), expected[property], property)
	equal(hoist.node_b.name, "Öse")
	equal(hoist.basis.z, Vector3.RIGHT)
	equal(hoist.get_meta("leash_id"), "hoist")
	equal([hoist.get_tension(), hoist.is_taut(), hoist.is_reeling()], [98.0, true, true])
	check(hoist in LeashAttachable.find_on($Post).get_leashes())
	equal(LeashAttachable.get_or_add(hoist.node_b).has_leashes(), false)

	var bare: Leash = result.leashes[4]
	equal([bare.node_a, bare.node_b, bare.max_length, bare.break_force], [$Post, null, 8.0, 1500.0])


func test_version_1_loads_its_hands_bends_and_style():
	build_yard()
	LeashSave.load_file(self, VERSION_1)
	equal($Player/Artifact.get_held_leashes(), [$Older, $Newer])
	equal([$Newer.hand_body, $Older.hand_body, $Older.is_held()], [$Player, null, true])
	equal([$Older.visible, $Older.enabled, $Older.mode], [false, false, Leash.MODE_ROD])
	check($Older.has_node("Knot") and $Older.get_script() != null, "it is made from its scene")
	equal($Older.max_length, 3, "the save wins over the script's _ready")

	equal($Player/Grapple.get_target(), $Hook)
	var corners: PackedVector3Array = $Player/Grapple.get_leash().get_path_points()
	equal(corners.size(), 4)
	near(corners[1], Vector3(10.502, 0, -0.502), 1e-5)
	near(corners[2], Vector3(10.502, 0, 0.502), 1e-5)

	var style: LeashStyle = $Newer.style
	equal(style.material, load("res://addons/leash/styles/hemp.tres").material)
	equal([style.color, style.wind], [Color(0.25, 0.5, 0.75), Vector3(1, 0, -2)])
	equal([style.width, style.sag, style.fade_time, style.segments], [0.08, 0.3, 1.5, 2])
	equal([style.shape, style.batched], [LeashStyle.SHAPE_SIMULATED, true])
	equal(style.snap_effect, load("res://tests/save/puff.tscn"))
	equal(style.snap_sound, load("res://tests/save/crack.tres"))
	near($Newer.get_rope_points()[1], Vector3(10, -3, 4), 1e-5)

	await ticks(3)
	below($Newer.max_length, 8.1, "it takes up its slack")
	equal(
		$Player/Grapple.get_leash().get_path_points().size(), 4, "the rope stays round the far side"
	)


func test_other_spellings_of_a_document_load_alike():
	build_yard()
	var text := FileAccess.get_file_as_string(VERSION_1)
	LeashSave.from_json(self, text)
	var expected := LeashSave.to_json(self)
	var spellings := {
		"a byte-order mark": String.chr(0xFEFF) + text,
		"CRLF": text.replace("\n", "\r\n"),
		"8 for 8.0": text.replace(".0,", ",").replace(".0]", "]"),
		"sorted keys, and 1.0 for 1": JSON.stringify(JSON.parse_string(text), "", true),
		"unknown fields": text.replace('"a": {', '"mood": [{"a": 1}], "a": {"knot": "bowline", '),
		"escapes": text.replace("Öse", "\\u00d6se"),
	}
	for spelling in spellings:
		$Older.free()
		equal(LeashSave.from_json(self, spellings[spelling]).error, "", spelling)
		equal(LeashSave.to_json(self), expected, spelling)


func test_files_with_a_byte_order_mark_load():
	build_yard()
	var text := FileAccess.get_file_as_string(VERSION_1)
	for bytes in [
		PackedByteArray([0xEF, 0xBB, 0xBF]) + text.to_utf8_buffer(),
		PackedByteArray([0xFF, 0xFE]) + text.to_utf16_buffer(),
	]:
		FileAccess.open("user://marked.json", FileAccess.WRITE).store_buffer(bytes)
		equal(LeashSave.load_file(self, "user://marked.json").leashes.size(), 5)

extends SaveTest

var good: String
var leash: Leash


func build() -> void:
	leash = rope(named(anchor(), "Post"), named(anchor(), "Ring"), 2.5, {style = LeashStyle.new()})
	good = LeashSave.to_json(self)


func refused(text: String, place: String) -> void:
	var result := LeashSave.from_json(self, text)
	equal([result.ok, result.leashes, result.missing], [false, [], []], place)
	check(place in result.error, "'%s' names %s" % [result.error, place])
	equal([leashes(), LeashSave.to_json(self)], [[leash], good], "nothing changes")


func with_style_field(field: String, path: String) -> String:
	return good.replace('"color"', '"%s": %s, "color"' % [field, JSON.stringify(path)])


func test_a_bad_document_names_the_place_and_changes_nothing():
	build()
	refused("", "line 1")
	refused(good.left(-30), "cut short")
	refused(good.replace('"b":', '"b"'), "line 19")
	refused('{"player": {"health": 3}}', "not a Leash save")
	refused(good.replace('"version": 1', '"version": 3'), "version 3 is from a newer Leash")
	refused(good.replace("2.5", "-2.5"), "leashes[0].settings.max_length, line 20")
	refused(good.replace('"rope"', '"noodle"'), "leashes[0].settings.mode")
	refused(good.replace('"style": 0', '"style": 1'), "leashes[0].style")
	refused(good.replace('"segments": 18', '"segments": 0'), "styles[0].segments")
	refused("[".repeat(100000), "nested deeper")


func test_no_path_leads_outside_the_root():
	build()
	for path in ["..", "../Scene", "Post/../..", "/root", "%Unique", "Post:position", ""]:
		refused(good.replace('"Ring"', '"%s"' % path), "leashes[0].b.node")
	get_tree().current_scene.set_meta("leash_id", "far")
	var result := LeashSave.from_json(self, good.replace('"Ring"', '{"id": "far"}'))
	equal([result.ok, result.leashes, result.missing.size()], [true, [], 1])


func test_no_script_and_no_file_outside_the_project_is_loaded():
	build()
	var planted := "user://planted.tres"
	ResourceSaver.save(LeashStyle.new(), planted)
	var paths := [
		planted,
		ProjectSettings.globalize_path(planted),
		"res://../planted.tres",
		"res://tests/..\\..\\planted.tres",
		"uid://abc",
		"res://tests/save/scripted_leash.gd",
		"res://tests/save/scripted_leash.gd::x.tres",
	]
	for path in paths:
		for field in ["resource", "material", "snap_effect", "snap_sound"]:
			refused(with_style_field(field, path), "styles[0]." + field)
		refused(
			good.replace('"a":', '"scene": %s, "a":' % JSON.stringify(path)), "leashes[0].scene"
		)
	check(not ResourceLoader.has_cached(planted))


func test_a_resource_that_is_gone_or_wrong_costs_only_itself():
	build()
	for path in ["res://gone.tres", "res://tests/save/crack.tres"]:
		var text := with_style_field("resource", path).replace("0.04", "0.5")
		var result := LeashSave.from_json(self, text)
		equal(result.warnings, [path + " is gone, or is not a LeashStyle"])
		equal(result.leashes[0].style.width, 0.5)
	var other_scene := good.replace('"a":', '"scene": "res://tests/save/puff.tscn", "a":')
	var result := LeashSave.from_json(self, other_scene)
	equal([result.warnings.size(), result.leashes[0].max_length], [1, 2.5])


func test_files_are_written_whole_or_not_at_all():
	build()
	var path := "user://slots/one/ropes.json"
	for _time in 2:
		equal(LeashSave.save_file(self, path).leashes, [leash])
	equal(FileAccess.get_file_as_string(path), good)

	leash.set_meta("leash_id", "x".repeat(5000))
	check("would not load" in LeashSave.save_file(self, path).error)
	leash.remove_meta("leash_id")
	for unwritable in ["user://slots/one", path + "/below.json", "user://", ""]:
		var result := LeashSave.save_file(self, unwritable)
		check(not result.ok and (unwritable.is_empty() or unwritable in result.error), result.error)
	equal(FileAccess.get_file_as_string(path), good)
	equal(DirAccess.get_files_at("user://slots/one"), PackedStringArray(["ropes.json"]))
	equal(DirAccess.get_files_at("user://slots"), PackedStringArray())

	check("user://none.json: cannot open" in LeashSave.load_file(self, "user://none.json").error)
	equal(leashes(), [leash])
	equal(LeashSave.load_file(self, path).leashes[0].max_length, 2.5)


func test_a_null_root_is_an_error():
	expect_error("root must be a node", 4)
	equal(LeashSave.to_json(null), "")
	check(not LeashSave.from_json(null, "").ok)
	check(not LeashSave.save_file(null, "user://null.json").ok)
	check(not LeashSave.load_file(null, VERSION_1).ok)


func test_documents_with_swapped_values_never_upset_the_game():
	allow_error(EARLY_SNAP)
	build_yard()
	allow_error("both ends are on one moving body")
	var text := FileAccess.get_file_as_string(VERSION_1)
	var values := RegEx.create_from_string('(?<=: )("[^"]*"|[-0-9.]+|true|false|null)').search_all(
		text
	)
	var extremes := ['"."', '"Player/Grapple"', '"Rigging/Hoist"', "1e15", "1e-300", "0", "null"]
	var random := RandomNumberGenerator.new()
	random.seed = 6
	var loads := 0
	for _case in 200:
		var hole: RegExMatch = values[random.randi() % values.size()]
		var filler: String = values[random.randi() % values.size()].get_string()
		if random.randf() < 0.5:
			filler = extremes[random.randi() % extremes.size()]
		var result := LeashSave.from_json(
			self, text.left(hole.get_start()) + filler + text.substr(hole.get_end())
		)
		if result.ok:
			loads += 1
			await ticks(2)
			equal(LeashSave.save_file(self, "user://again.json").error, "")
	above(loads, 50)


func test_a_worker_cannot_save_over_a_good_file():
	build()
	LeashSave.save_file(self, "user://auto.json")
	expect_error("save_file must be called on the main thread")
	var thread := Thread.new()
	thread.start(func(): return LeashSave.save_file(self, "user://auto.json"))
	var result: Dictionary = thread.wait_to_finish()
	check(not result.ok and "main thread" in result.error, result.error)
	equal(FileAccess.get_file_as_string("user://auto.json"), good)


func test_a_draft_that_cannot_be_written_leaves_the_old_file():
	build()
	LeashSave.save_file(self, "user://kept.json")
	DirAccess.make_dir_absolute("user://kept.json.%d.tmp" % OS.get_process_id())
	leash.max_length = 9.0
	check("cannot write the file" in LeashSave.save_file(self, "user://kept.json").error)
	equal(FileAccess.get_file_as_string("user://kept.json"), good)


func test_a_reader_never_sees_half_a_file():
	build()
	for _index in 50:
		rope(leash.node_a, leash.node_b, 1.0)
	var whole := LeashSave.to_json(self)
	LeashSave.save_file(self, "user://busy.json")
	var read := func(_turn): return FileAccess.get_file_as_string("user://busy.json") == whole
	var reader := Thread.new()
	reader.start(func(): return range(300).all(read))
	while reader.is_alive():
		LeashSave.save_file(self, "user://busy.json")
	check(reader.wait_to_finish())


func test_a_save_loads_from_a_pack():
	build()
	LeashSave.save_file(self, "user://loose.json")
	var packer := PCKPacker.new()
	packer.pck_start("user://saves.pck")
	packer.add_file("res://packed_ropes.json", "user://loose.json")
	packer.flush()
	var game := ["--headless", "--no-header", "--path", ProjectSettings.globalize_path("res://")]
	var pack := ProjectSettings.globalize_path("user://saves.pck")
	var output := []
	OS.execute(
		OS.get_executable_path(),
		game + ["-s", "res://tests/save/from_pack.gd", "--", pack],
		output,
		true
	)
	equal("".join(output).strip_edges(), "2.5")


func test_every_absent_node_is_named_or_counted():
	build()
	var document: Dictionary = JSON.parse_string(good)
	document.leashes[0].merge({parent = "Shed", listed_on = ["Cart"], guides = [{own = "Knot"}]})
	var warnings := ["guides: Knot", "parent: Shed", "listed_on: Cart"]
	equal(
		LeashSave.from_json(self, JSON.stringify(document)).warnings,
		warnings.map(func(text): return "leashes[0].%s is not there" % text)
	)
	document.leashes[0].guides = range(2000).map(func(index): return "Ring%d" % index)
	var result := LeashSave.from_json(self, JSON.stringify(document))
	equal([result.leashes.size(), result.warnings.size()], [1, 9])
	equal(result.warnings[8], "leashes[0]: 1994 more of its nodes cannot be found")

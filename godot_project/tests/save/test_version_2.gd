extends SaveTest
## The version 2 file must load, with this meaning, in every later release. Never edit it.

const VERSION_2 := "res://tests/save/version_2.json"


func _build() -> void:
	named(anchor(), "Top")
	named(anchor(Vector3(2, 0, 0)), "Ring")
	named(LeashGrip.new(), "Grip", named(ball(Vector3(2, -4, 0), 40.0), "Load"))


func test_it_loads_its_settings_and_its_grip():
	_build()
	var result := LeashSave.load_file(self, VERSION_2)
	equal([result.ok, result.warnings, result.leashes], [true, [], [$Belay]])
	equal([$Belay.friction, $Belay.mass_per_length, $Belay.dangles], [0.2, 0.5, true])
	equal([$Belay.reel_slip_force, $Belay.reel_slip_length], [900.0, 12.0])
	equal([$Belay.guides, $Belay.node_b, $Belay.get_grips()], [[$Ring], null, [$Load/Grip]])
	for _tick in 60:
		await ticks(1)
		near($Load.position, Vector3(2, -4, 0), 0.02)
	near($Load/Grip.distance, 6.0, 1e-6)
	within($Belay.get_tension_at(5.9), (40.0 + 3.1 * 0.5) * G, 0.02)


func test_a_grip_that_is_gone_is_a_warning():
	_build()
	$Load/Grip.free()
	var result := LeashSave.load_file(self, VERSION_2)
	equal([result.ok, result.warnings.size(), $Belay.get_grips()], [true, 1, []])
	check("Load/Grip" in result.warnings[0])


func test_line_ends_and_a_byte_order_mark_change_nothing():
	_build()
	var text := FileAccess.get_file_as_string(VERSION_2)
	var saves := []
	for form in [text, char(0xFEFF) + text.replace("\n", "\r\n").replace(".0", "")]:
		restore(form)
		saves.append(JSON.parse_string(LeashSave.to_json(self)).leashes.map(_without_shape))
	equal(saves[1], saves[0])


func _without_shape(record: Dictionary) -> Dictionary:
	record.erase("shape")
	return record

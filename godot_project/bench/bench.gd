extends Node3D
## Runs every case in turn, round after round, and prints CPU time per rope per frame.
##
## Arguments after `--`: the baselines' extension, the number of rounds, and any name filters.

const Cases := preload("res://bench/cases.gd")
const Report := preload("res://bench/report.gd")

## A case is timed in slices, and its median slice counts, so that a hiccup does not.
const SLICES := 9
const SLICE_FRAMES := 4


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	GDExtensionManager.load_extension(arguments[0])
	var cases := Cases.select(arguments.slice(2), await _count_vertices())
	var report := Report.new()
	var rounds := int(arguments[1])
	for round_number in rounds:
		var controls: Dictionary[String, Vector2] = {}
		for case in cases:
			printraw("\rround %d of %d: %-40s" % [round_number + 1, rounds, case.name])
			var key := "%s %d" % [case.stage.get_method(), case.count]
			if key not in controls:
				controls[key] = await _measure(case, false)
			report.add(case.name, (await _measure(case, true) - controls[key]) / case.count)
	print("\r%-60s" % ProjectSettings.get_setting("physics/3d/physics_engine"))
	report.show()
	get_tree().quit()


## The scene's CPU time a frame (µs) and its heap bytes, with or without its ropes.
func _measure(case: Cases.Case, with_ropes: bool) -> Vector2:
	await get_tree().physics_frame
	var empty_heap: int = ClassDB.class_call_static("BenchFloor", "heap_bytes")
	var scene := Node3D.new()
	add_child(scene)
	Leash.set_drawing_forced(case.drawn)
	var pairs: Array[Array] = case.stage.call(scene, case.count)
	if with_ropes:
		case.ropes.call(scene, pairs)
	await _frames(case.warm_up)
	var slices: Array[float] = []
	for _slice in SLICES:
		var started: float = ClassDB.class_call_static("BenchFloor", "cpu_usec")
		await _frames(SLICE_FRAMES)
		slices.append(
			(ClassDB.class_call_static("BenchFloor", "cpu_usec") - started) / SLICE_FRAMES
		)
	var heap: int = ClassDB.class_call_static("BenchFloor", "heap_bytes") - empty_heap
	if with_ropes and case.awake >= 0 and Leash.get_statistics().awake_ropes != case.awake:
		push_error("%s: %s" % [case.name, Leash.get_statistics()])
	scene.free()
	await _frames(2)
	return Vector2(Report.median(slices), heap)


func _count_vertices() -> int:
	var leash := Leash.between(self, self, 2.0)
	leash.offset_b = Vector3(2, 0, 0)
	add_child(leash)
	var mesh := leash.get_mesh()
	await _frames(2)
	var surface := RenderingServer.mesh_get_surface(mesh.get_rid(), 0)
	leash.free()
	return surface.vertex_count


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame

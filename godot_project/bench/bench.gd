extends Node3D
## Runs every case in turn, round after round, and prints the CPU time per rope of the mean frame.
##
## Arguments after `--`: the baselines' extension, the number of rounds, and any name filters.

const Cases := preload("res://bench/cases.gd")
const GameCases := preload("res://bench/game_cases.gd")
const Report := preload("res://bench/report.gd")
const RopeRays := preload("res://bench/rope_rays.gd")
const Shots := preload("res://bench/shots.gd")

## A case is timed for this many frames, each by itself.
const FRAMES := 100


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	GDExtensionManager.load_extension(arguments[0])
	var vertices: Array[int] = []
	for shape in LeashStyle.SHAPE_SIMULATED + 1:
		vertices.append(await _count_vertices(shape))
	var is_wanted := func(case: Cases.Case) -> bool:
		return arguments.size() == 2 or Array(arguments.slice(2)).any(case.name.match)
	var cases: Array[Cases.Case] = (Cases.all(vertices) + GameCases.all()).filter(is_wanted)
	var report := Report.new()
	var rounds := int(arguments[1])
	for round_number in rounds:
		for case in cases:
			printraw("\rround %d of %d: %-40s" % [round_number + 1, rounds, case.name])
			report.add(case.name, await _measure(case))
	if arguments.size() == 2 or Array(arguments.slice(2)).any("rope ray".match):
		var rays := RopeRays.new()
		add_child(rays)
		for round_number in rounds:
			printraw("\rround %d of %d: %-40s" % [round_number + 1, rounds, "rope ray"])
			await rays.measure(report)
	if arguments.size() == 2 or Array(arguments.slice(2)).any("shots".match):
		var shots := Shots.new()
		add_child(shots)
		for round_number in rounds:
			printraw("\rround %d of %d: %-40s" % [round_number + 1, rounds, "shots"])
			await shots.measure(report)
	print("\r%-60s" % ProjectSettings.get_setting("physics/3d/physics_engine"))
	report.show()
	get_tree().quit()


## What one rope adds to the mean frame's CPU time (µs) and to the heap (bytes), and the worst frame
## over the mean one. The same bodies are timed without ropes and then with them, since where bodies
## lie in memory changes their cost.
func _measure(case: Cases.Case) -> Vector3:
	await get_tree().physics_frame
	var scene := Node3D.new()
	add_child(scene)
	Leash.set_drawing_forced(case.drawn)
	var pairs: Array[Array] = case.stage.call(scene, case.count)
	var places: Dictionary[Node3D, Vector3] = {}
	for pair in pairs:
		for end: Node3D in pair:
			places[end] = end.position
	var bare := await _sample(case.warm_up)
	await get_tree().physics_frame
	for end in places:
		end.position = places[end]
	case.ropes.call(scene, pairs)
	var roped := await _sample(case.warm_up)
	if case.awake >= 0 and Leash.get_statistics().awake_ropes != case.awake:
		push_error("%s: %s" % [case.name, Leash.get_statistics()])
	scene.free()
	await _frames(2)
	var added := (roped - bare) / pairs.size()
	return Vector3(added.x, added.y, roped.z / roped.x)


## The mean frame's CPU time (µs), the heap's bytes, and the worst frame's CPU time.
func _sample(warm_up: int) -> Vector3:
	await _frames(warm_up)
	var started: float = ClassDB.class_call_static("BenchFloor", "cpu_usec")
	var last := started
	var worst := 0.0
	for _frame in FRAMES:
		await _frames(1)
		var now: float = ClassDB.class_call_static("BenchFloor", "cpu_usec")
		worst = maxf(worst, now - last)
		last = now
	var heap: int = ClassDB.class_call_static("BenchFloor", "heap_bytes")
	return Vector3((last - started) / FRAMES, heap, worst)


func _count_vertices(shape: int) -> int:
	var leash := Leash.between(self, self, 2.0)
	leash.offset_b = Vector3(2, 0, 0)
	leash.style = LeashStyle.new()
	leash.style.shape = shape
	add_child(leash)
	var mesh := leash.get_mesh()
	await _frames(2)
	var surface := RenderingServer.mesh_get_surface(mesh.get_rid(), 0)
	leash.free()
	return surface.vertex_count


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame

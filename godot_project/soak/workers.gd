extends RefCounted
## The threads that a game has running. A node that is given to one is no longer the game's.

var _threads: Array[Thread] = []
var _doomed: Array[int] = []


func start(job: Callable) -> void:
	_threads.append(Thread.new())
	_threads[-1].start(job)


func start_freeing(node: Node) -> void:
	var id := node.get_instance_id()
	_doomed.append(id)
	start(func() -> void: instance_from_id(id).free())


func free_and_wait(node: Node) -> void:
	start_freeing(node)
	_wait_for(_threads.pop_back())


func has_freed_all() -> bool:
	return not _doomed.any(is_instance_id_valid)


## The main thread waits for it.
func run(job: Callable) -> void:
	start(job)
	_wait_for(_threads.pop_back())


func is_busy() -> bool:
	return not _threads.is_empty()


## Waits for all. Returns the nodes that they have made.
func finish() -> Array:
	var results := _threads.map(_wait_for)
	_threads.clear()
	return results.filter(func(result: Variant) -> bool: return result is Node)


func _wait_for(thread: Thread) -> Variant:
	var space := (Engine.get_main_loop() as SceneTree).root.world_3d.space
	while thread.is_alive():
		# The engine answers a worker's question about a body only when the main thread asks one.
		PhysicsServer3D.space_is_active(space)
		OS.delay_usec(50)
	return thread.wait_to_finish()

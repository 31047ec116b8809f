extends RefCounted
## The threads that a game has running. A node that is given to one is no longer the game's to touch.

var _threads: Array[Thread] = []


func start(job: Callable) -> void:
	_threads.append(Thread.new())
	_threads[-1].start(job)


## The main thread waits for it.
func run(job: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(job)
	return thread.wait_to_finish()


func is_busy() -> bool:
	return not _threads.is_empty()


func finish() -> void:
	while is_busy():
		_threads.pop_back().wait_to_finish()

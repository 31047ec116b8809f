extends LeashTest
## Tests that are broken on purpose. `src/test/gates.rs` lists how each must fail.


func test_passes():
	expect_error("twice", 2)
	allow_error("maybe")
	push_error("twice")
	push_warning("said\ntwice")
	push_error("maybe")
	await seconds(0.1)
	equal(1, 1.0)
	near(Vector3.ONE, Vector3(1, 1, 1.05), 0.1)
	within(-99.5, -100, 0.01)


func test_comparisons():
	check(false, "first")
	equal("1", 1)
	near(1.0, 1.2, 0.1)
	within(Vector3.UP, Vector3.UP * 1.02, 0.01)
	below(1, 1)
	above(1, 1)


func test_nan():
	near(NAN, 0, INF)
	near(Vector3(0, NAN, 0), Vector3.ZERO, INF)
	within(0, NAN, 1)
	below(NAN, 1)
	above(NAN, 1)
	equal(NAN, NAN)


func test_no_assertion():
	await ticks(1)


func test_script_error():
	check(true)
	await ticks(1)
	var nothing = null
	nothing.call_me()


func test_warning():
	check(true)
	push_warning("careful")


func test_print_is_no_error():
	allow_error("hello")
	check(true)
	print("hello")


func test_missing_error():
	expect_error("absent")


func test_extra_error():
	expect_error("once")
	push_error("once")
	push_error("once")


func test_error_while_freed():
	check(true)
	tree_exiting.connect(func(): push_error("late"))


func test_crash():
	check(true)
	OS.kill(OS.get_process_id())
	await seconds(1000)


func test_quit():
	check(true)
	get_tree().quit()
	await ticks(10)


func test_orphan():
	check(true)
	Node.new()


func test_leak():
	check(true)
	var cycle = RefCounted.new()
	cycle.set_meta("itself", cycle)

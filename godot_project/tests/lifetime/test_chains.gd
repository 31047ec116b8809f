extends ToolTest
## Handlers that cause the next signal, thousands deep.

const LINKS := 1500
const MOST_DEPTH := 48

var _burnt := []
var _depth := 0
var _deepest := 0


func fuse(count: int) -> Array:
	return range(count).map(func(_index): return rope(anchor(), anchor(Vector3.RIGHT), 1.5))


## Each leash's `disposed` handler does `ignite` to the next.
func burn(ignite: Callable) -> void:
	var leashes := fuse(LINKS)
	var on_disposed := func(_reason, index):
		_burnt.append(index)
		_depth += 1
		_deepest = maxi(_deepest, _depth)
		if index + 1 < LINKS:
			ignite.call(leashes[index + 1])
		_depth -= 1
	for index in LINKS:
		leashes[index].disposed.connect(on_disposed.bind(index))
	await ticks(1)
	ignite.call(leashes[0])


func check_all_burnt() -> void:
	check(_burnt == range(LINKS), "each handler ran once, in order; %d ran" % _burnt.size())
	below(_deepest, MOST_DEPTH + 1)
	await seconds(0.5)
	equal(find_children("*", "Leash", true, false), [])


func test_a_chain_of_disposals_ends_before_the_first_returns():
	await burn(func(leash): leash.dispose())
	await check_all_burnt()


func test_a_chain_of_snaps():
	await burn(func(leash): leash.snap())
	await check_all_burnt()


func test_a_chain_of_frees():
	await burn(func(leash): leash.free())
	await check_all_burnt()


func test_a_chain_that_disposes_and_then_frees():
	await burn(
		func(leash):
			leash.dispose()
			leash.free()
	)
	await check_all_burnt()


func test_a_chain_of_lost_ends():
	await burn(func(leash): leash.node_a.free())
	await ticks(2)
	await check_all_burnt()


func test_a_grapple_that_hooks_again_from_its_own_signal():
	var grapple := equip(LeashGrapple.new(), block(Vector3.ZERO))
	var hook := hook_point(Vector3(0, 5, 0))
	var hooks := record(grapple.attached)
	var releases := record(grapple.released)
	grapple.attached.connect(
		func(_target):
			if hooks.size() < LINKS:
				grapple.attach_to(hook, Vector3.ZERO)
	)
	grapple.attach_to(hook, Vector3.ZERO)
	equal([hooks.size(), releases.size()], [LINKS, LINKS - 1])


func test_in_a_burst_each_handlers_call_still_sends_its_signals_at_once():
	var post := anchor()
	var seconds_sent := []
	for second: Leash in fuse(300):
		var sent := record(second.disposed)
		var first := rope(post, anchor(), 1.0)
		first.disposed.connect(
			func(_reason):
				second.dispose()
				seconds_sent.append(sent.size())
		)
	await ticks(1)
	post.free()
	await ticks(2)
	equal([seconds_sent.size(), seconds_sent.count(1)], [300, 300])

extends LeashTest
## A server, two clients and a late joiner, each a Godot process of its own, over ENet on 127.0.0.1.

const Relay := preload("relay.gd")
## For each of three players.
const ACTIONS := 100
## ms, for the whole game. It normally takes a small part of that.
const TIME_LIMIT := 75000
## ms. How long all must agree, so that it is no coincidence between two changes.
const AGREED_FOR := 1000

var _stop_file := OS.get_user_data_dir().path_join("stop-%d" % randi())
var _deadline := Time.get_ticks_msec() + TIME_LIMIT
var _games := []
var _relays := []


func test_all_agree_after_300_random_actions():
	await play(0.0, 0.0)


func test_all_agree_through_100_ms_of_delay_and_5_percent_loss():
	await play(0.1, 0.05)
	above(_relays.reduce(func(sum, relay): return sum + relay.dropped, 0), 20)


func play(delay: float, loss: float) -> void:
	var server := launch(0, ACTIONS)
	if await until(func(): return "port" in server.said, "the server starts"):
		var port := int(server.said.port)
		for _client in 2:
			launch(relay_to(port, delay, loss), ACTIONS)
		await until(func(): return "midway" in server.said, "the game is under way")
		launch(relay_to(port, delay, loss), 0)
		await until(
			func(): return _games.all(func(game): return "done" in game.said), "all have played"
		)
		await compare(server)
	var printed := _games.map(func(game): return game.printed.duplicate())
	equal(printed, _games.map(func(_game): return []), "they print nothing else")
	await stop_all()


func compare(server: Dictionary) -> void:
	var differed_at := [Time.get_ticks_msec()]
	var agreed := func():
		if _games.any(func(game): return game.said.get("state") != server.said.get("state", "")):
			differed_at[0] = Time.get_ticks_msec()
		return Time.get_ticks_msec() - differed_at[0] > AGREED_FOR
	await until(agreed, "all agree")
	var expected: Dictionary = JSON.parse_string(server.said.state)
	for game in _games.slice(1):
		var seen: Dictionary = JSON.parse_string(
			game.said.get("state", '{"ropes": [], "hands": {}}')
		)
		equal(seen.hands, expected.hands)
		equal(
			seen.ropes.filter(func(rope): return rope not in expected.ropes),
			expected.ropes.filter(func(rope): return rope not in seen.ropes)
		)
		check(game.snaps.all(func(id): return id in server.snaps), "only the server's ropes snap")
	equal(server.said.jolt, str(is_jolt()))
	above(expected.ropes.size(), 4)
	above(expected.ropes.back().id, 40, "many ropes came and went")
	above(_games[1].snaps.size(), 0)


func relay_to(port: int, delay: float, loss: float) -> int:
	if delay == 0.0:
		return port
	var relay := Relay.new()
	relay.delay = delay
	relay.loss = loss
	relay.real_time = true
	add_child(relay)
	_relays.append(relay)
	return relay.open(port)


func launch(port: int, actions: int) -> Dictionary:
	var project := ProjectSettings.globalize_path("res://")
	var arguments := [
		"--headless", "--no-header", "--path", project, "-s", "res://tests/sync/peer.gd"
	]
	arguments.append_array(["--", port, _games.size(), actions, _stop_file].map(str))
	var game := OS.execute_with_pipe(OS.get_executable_path(), arguments, false)
	game.merge({said = {}, snaps = [], printed = [], unread = {stdio = "", stderr = ""}})
	_games.append(game)
	return game


func listen(game: Dictionary) -> void:
	for pipe in ["stdio", "stderr"]:
		var bytes: PackedByteArray = game[pipe].get_buffer(1 << 16)
		var lines: Array = (game.unread[pipe] + bytes.get_string_from_utf8()).split("\n")
		game.unread[pipe] = lines.pop_back()
		for line in lines:
			if line.begins_with("@@snapped"):
				game.snaps.append(line)
			elif line.begins_with("@@"):
				game.said[line.get_slice(" ", 0).substr(2)] = (
					line.substr(line.find(" ") + 1).strip_edges()
				)
			elif (
				not line.strip_edges().is_empty() and not line.begins_with("Initialize godot-rust")
			):
				game.printed.append(line)


## The other processes keep real time, so this one rests between its frames.
func until(condition: Callable, what: String) -> bool:
	while not condition.call():
		if Time.get_ticks_msec() > _deadline:
			return check(false, "timed out: " + what)
		OS.delay_msec(4)
		await frames(1)
		for game in _games:
			listen(game)
	return true


func stop_all() -> void:
	FileAccess.open(_stop_file, FileAccess.WRITE)
	_deadline = Time.get_ticks_msec() + 8000
	for game in _games:
		if not await until(func(): return not OS.is_process_running(game.pid), "it quits"):
			OS.kill(game.pid)
		equal(OS.get_process_exit_code(game.pid), 0)

extends NetTest

const SCENE := preload("res://demo/multiplayer/two_players.tscn")


func open_window() -> Node:
	var game := SCENE.instantiate()
	game.bind_address = Arena.LOOPBACK
	game.port = port
	new_world().add_child(game)
	return game


func test_a_guest_joins_drags_a_crate_and_returns_to_the_lobby_when_the_host_leaves():
	var hosting := open_window()
	hosting.get_node("%Host").pressed.emit()
	port = hosting.multiplayer.multiplayer_peer.host.get_local_port()
	var guest := open_window()
	guest.get_node("%Join").pressed.emit()
	await until(
		func(): return guest.get_node("%Hud").get_line(&"players") == "Players: 2 of 2", "it joins"
	)
	var player := guest.get_node("Players/%d" % guest.multiplayer.get_unique_id())
	equal(guest.get_viewport().get_camera_3d(), player.get_node("Head/Camera"))
	equal(hosting.get_viewport().get_camera_3d(), hosting.get_node("Players/1/Head/Camera"))

	var box: RigidBody3D = guest.get_node("Props/Crate2")
	var tool: LeashArtifact = player.get_node("Head/Camera/LeashArtifact")
	tool.use_on(box, box.position)
	await until(func(): return not tool.get_held_leashes().is_empty(), "the leash arrives")
	equal(tool.get_held_leashes()[0].style, tool.style)
	var pilot: DemoPilot = DemoPilot.new()
	add_child(pilot)
	await pilot.hold(KEY_S, 2.0)
	above(box.position.z, 2.0)

	hosting.free()
	await until(func(): return guest.get_node("%Lobby").visible, "the lobby returns")
	await frames(2)
	equal(guest.get_node("Players").get_child_count(), 0)

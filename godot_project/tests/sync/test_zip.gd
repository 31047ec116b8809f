extends NetTest
## A client's flying hook, and its zip.

const STANDING := Vector3(0, 0.9, 0)


func test_a_clients_hook_flies_and_its_zip_keeps_to_the_limit():
	host()
	var client := await join(STANDING)
	var watcher := await join(STANDING + Vector3.RIGHT * 3.0)
	var arrivals := []
	for arena in [server, client, watcher]:
		arena.sync.max_reel_speed = 3.0
		arena.grapple(client.id).reel_speed = 6.0
		arena.grapple(client.id).arrive_distance = 2.0
		arrivals.append(record(arena.grapple(client.id).arrived))
	var grapple := client.grapple()
	grapple.aim = grapple
	grapple.rotation.x = PI / 2.0
	grapple.hook_speed = 20.0
	check(not watcher.grapple(client.id).fire() and grapple.fire())
	await seconds(0.5)
	equal([grapple.is_flying(), server.ropes()], [true, []])
	await seconds(0.7)
	var tether := grapple.get_leash()
	for _tick in 60:
		var before := tether.max_length
		await ticks(1)
		within((before - tether.max_length) * 60.0, 3.0, 0.02)
	await seconds(3.0)
	await agree([client, watcher])
	near(server.ropes()[0].max_length, 2.0, 1e-5)
	near(client.player().position.y, 10.0, 0.02)
	equal([arrivals, refusals], [[[true], [true], [true]], []])


func test_a_client_zips_a_body_of_the_servers_to_itself():
	host()
	var client := await join(STANDING)
	var box := server.spawn("crate", "Box", Vector3(6, 0.5, 0))
	await settle()
	for arena in [server, client]:
		arena.grapple(client.id).target_group = &""
		arena.grapple(client.id).mode = LeashGrapple.MODE_LOOSE
	client.grapple().reel_speed = 2.0
	client.grapple().arrive_distance = 3.0
	var arrivals := record(client.grapple().arrived)
	check(client.grapple().attach_to(client.get_node("Box"), box.position))
	await seconds(4.0)
	near(server.ropes()[0].max_length, 3.0, 1e-5)
	below(box.position.x, 5.0)
	equal([arrivals, refusals], [[true], []])


func test_no_zip_where_reeling_is_forbidden():
	host()
	var client := await join(STANDING)
	for arena in [server, client]:
		arena.sync.max_reel_speed = 0.0
		arena.grapple(client.id).mode = LeashGrapple.MODE_LOOSE
		arena.grapple(client.id).reel_speed = 6.0
	client.grapple().attach_to(client.get_node("Hook"), Vector3.ZERO)
	await seconds(3.0)
	for arena in [server, client]:
		near(arena.ropes()[0].max_length, 11.1, 0.01)

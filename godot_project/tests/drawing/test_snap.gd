extends DrawingTest


func taut(settings := {}) -> Leash:
	return strung(Vector3(-4, 3, 0), Vector3(4, 3, 0), 8.0, settings)


func widest_step(points: PackedVector3Array) -> float:
	var widest := 0.0
	for index in points.size() - 1:
		widest = maxf(widest, points[index].distance_to(points[index + 1]))
	return widest


func test_both_halves_recoil_and_the_node_goes_after_its_fade():
	for shape in 3:
		var leash := taut({shape = shape, fade_time = 0.5})
		await ticks(2)
		leash.snap()
		await seconds(0.25)
		var points := leash.get_rope_points()
		equal([points[0], points[-1]], [Vector3(-4, 3, 0), Vector3(4, 3, 0)])
		above(widest_step(points), 1.5, "the gap")
		await seconds(0.2)
		check(is_instance_valid(leash))
		await seconds(0.1)
		check(not is_instance_valid(leash))


func test_the_force_stops_at_once_and_the_halves_follow_their_ends():
	var body := ball(Vector3(0, -2.25, 0), 10.0)
	var leash := rope(anchor(), body, 2.0)
	await seconds(1.0)
	leash.snap()
	equal(leash.get_tension(), 0.0)
	await seconds(0.2)
	within(body.linear_velocity.y, -G * 0.2, 0.1)
	near(leash.get_rope_points()[-1], body.position, 1e-4)
	body.free()
	await seconds(0.1)
	below(leash.get_rope_points()[-1].y, -2.3, "a half stays where its end was lost")


func test_only_a_snap_with_a_fade_time_lingers():
	var leashes := [taut({fade_time = 0.0}), taut(), taut()]
	leashes[0].snap()
	leashes[1].dispose()
	leashes[2].snap()
	remove_child(leashes[2])
	await frames(2)
	equal(leashes.filter(func(leash): return is_instance_valid(leash)).size(), 0)


func test_effect_and_sound_play_at_the_break_and_then_go():
	var particles := CPUParticles3D.new()
	particles.emitting = false
	particles.one_shot = true
	var effect := PackedScene.new()
	effect.pack(particles)
	particles.free()
	var sound := AudioStreamWAV.new()
	sound.data = PackedByteArray([0, 0, 0, 0])
	position = Vector3(0, 0, 7)
	var leash := taut({snap_effect = effect, snap_sound = sound})
	taut({snap_effect = effect, snap_sound = sound}).dispose()
	var breaks := record(leash.broke)
	leash.snap()
	await frames(1)
	var bursts := find_children("*", "CPUParticles3D", false, false)
	var players := find_children("*", "AudioStreamPlayer3D", false, false)
	if not equal([bursts.size(), players.size()], [1, 1]):
		return
	equal(breaks, [Vector3(0, 3, 7)])
	near(bursts[0].global_position, breaks[0], 1e-5)
	near(-bursts[0].global_basis.z, Vector3.RIGHT, 1e-5)
	near(players[0].global_position, breaks[0], 1e-5)
	check(bursts[0].emitting and players[0].playing and players[0].stream == sound)
	await seconds(1.0)
	check(is_instance_valid(bursts[0]) and not is_instance_valid(leash))
	await seconds(1.2)
	check(not is_instance_valid(bursts[0]) and not is_instance_valid(players[0]))


func test_an_effect_may_free_the_leash_as_it_appears():
	allow_error(EARLY_SNAP)
	var script := GDScript.new()
	script.source_code = 'extends Node\nfunc _ready() -> void:\n\tget_node("../Doomed").free()'
	script.reload()
	var root := Node.new()
	root.set_script(script)
	var effect := PackedScene.new()
	effect.pack(root)
	root.free()
	var leash := taut({snap_effect = effect})
	leash.name = "Doomed"
	leash.break_force = 1.0
	leash.node_b.position.x += 1.0
	await ticks(3)
	check(not is_instance_valid(leash))

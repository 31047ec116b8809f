extends SceneTree
## Times saving and loading: `cargo xtask demo -- --headless -s res://tests/save/scale.gd -- COUNT`.


func _initialize():
	await process_frame
	for count in OS.get_cmdline_user_args():
		await measure(int(count))
	quit()


func measure(count: int) -> void:
	var level := Node3D.new()
	root.add_child(level)
	var last := Marker3D.new()
	level.add_child(last)
	for index in count:
		var post := Marker3D.new()
		post.name = "Post%d" % index
		level.add_child(post)
		level.add_child(Leash.between(last, post, 2.0))
		last = post
	var started := Time.get_ticks_msec()
	var text := LeashSave.to_json(level)
	var saved := Time.get_ticks_msec()
	var loaded: int = LeashSave.from_json(level, text).leashes.size()
	var figures := [loaded, text.length() / 1e6, saved - started, Time.get_ticks_msec() - saved]
	print("%d leashes, %.1f MB: saved in %d ms, replaced in %d ms" % figures)
	level.queue_free()
	await process_frame
	await process_frame

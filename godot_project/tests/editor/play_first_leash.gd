extends SceneTree
## Plays a scene for three seconds, and prints the least x that its crate reached.


func _initialize():
	var level = load(OS.get_cmdline_user_args()[0]).instantiate()
	root.add_child(level)
	var least = INF
	for _tick in 180:
		await physics_frame
		least = minf(least, level.get_node("Crate").position.x)
	print(least)
	quit()

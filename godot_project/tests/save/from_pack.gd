extends SceneTree
## Mounts the pack that is named after `--`, which lasts for the process, and loads the save in it.


func _initialize():
	await process_frame
	ProjectSettings.load_resource_pack(OS.get_cmdline_user_args()[0])
	for title in ["Post", "Ring"]:
		var end := Marker3D.new()
		end.name = title
		root.add_child(end)
	print(LeashSave.load_file(root, "res://packed_ropes.json").leashes[0].max_length)
	quit()

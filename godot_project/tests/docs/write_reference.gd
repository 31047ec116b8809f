extends SceneTree
## Run by `cargo xtask reference`.

const Manual := preload("manual.gd")
const Reference := preload("reference.gd")


func _initialize():
	var file := FileAccess.open(Manual.root().path_join(Reference.PAGE), FileAccess.WRITE)
	file.store_string(Reference.new().text)
	quit()

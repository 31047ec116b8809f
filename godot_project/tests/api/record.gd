extends SceneTree
## Run by `cargo xtask record-api`.

const PublicApi := preload("res://tests/api/public_api.gd")


func _initialize() -> void:
	var file := FileAccess.open(PublicApi.SNAPSHOT, FileAccess.WRITE)
	for line in PublicApi.describe():
		file.store_line(line)
	quit()

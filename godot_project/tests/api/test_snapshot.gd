extends LeashTest
## Users' scripts and scenes depend on every line of the snapshot.

const PublicApi := preload("res://tests/api/public_api.gd")


func test_the_public_api_matches_its_snapshot():
	var recorded = Array(FileAccess.get_file_as_string(PublicApi.SNAPSHOT).split("\n", false))
	var current = PublicApi.describe()
	check(FileAccess.file_exists(PublicApi.SNAPSHOT))
	for line in recorded:
		check(line in current, "removed or changed: `%s`" % line)
	for line in current:
		check(line in recorded, "new, so run `cargo xtask record-api`: `%s`" % line)

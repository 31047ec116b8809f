extends LeashTest


func test_a_leash_that_is_freed_before_the_tree_runs_stops_no_later_effect():
	var project := ProjectSettings.globalize_path("res://")
	var engine := ["--headless", "--no-header", "--fixed-fps", "60", "--quit-after", "600"]
	var game := ["--path", project, "-s", "res://tests/project/early_game.gd"]
	var output := []
	equal(OS.execute(OS.get_executable_path(), engine + game, output, true), 0)
	equal("".join(output).strip_edges(), "effects: 1")

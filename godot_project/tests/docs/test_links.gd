extends LeashTest

const Manual := preload("manual.gd")


func test_every_link_in_the_manual_leads_somewhere():
	var link = RegEx.create_from_string(r"\]\((?!http)([^)#]*)#?([^)]*)\)")
	var heading = RegEx.create_from_string(r"(?m)^#+ (.+)")
	var punctuation = RegEx.create_from_string(r"[^\w -]")
	for page in Manual.pages():
		for found in link.search_all(Manual.read(page)):
			var target = (
				page.get_base_dir().path_join(found.get_string(1)) if found.get_string(1) else page
			)
			var path = Manual.root().path_join(target)
			var exists = FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path)
			if check(exists, "%s links to %s" % [page, target]) and found.get_string(2):
				var anchors = heading.search_all(Manual.read(target)).map(
					func(title):
						return punctuation.sub(title.get_string(1), "", true).to_lower().replace(
							" ", "-"
						)
				)
				check(found.get_string(2) in anchors, "%s links to %s" % [page, found.get_string()])

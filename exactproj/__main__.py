from exactproj.cli import run

run()

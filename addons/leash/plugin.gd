@tool
extends EditorPlugin
## The editor side of Leash. The nodes come from the extension and work with the plugin off.

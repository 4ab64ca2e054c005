import PluginKit

await Plugin.serve(LemmySource())

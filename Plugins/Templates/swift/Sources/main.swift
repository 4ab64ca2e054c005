import PluginKit

await Plugin.serve(Source())

import PluginKit

await Plugin.serve(BlueskySource())

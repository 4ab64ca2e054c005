import PluginKit

await Plugin.serve(MastodonSource())

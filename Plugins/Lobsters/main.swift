import PluginKit

await Plugin.serve(LobstersSource())

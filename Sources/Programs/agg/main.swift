import Commands
import HackerNews
import OldHost
import Reader

let configuration = Aggregator.Configuration(home: Home(), sources: HackerNewsSource.family, defaultFeeds: ["hn:top"])
await CommandLineTool(configuration: configuration, reader: Reader.run).main()

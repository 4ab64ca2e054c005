import Commands
import HackerNews
import Host
import Model
import Reader

let configuration = Configuration(
    home: Home(), sources: HackerNewsSource.family, defaultFeeds: [FeedKey(HackerNewsSource.frontPage)])
await CommandLineTool(configuration: configuration, reader: Reader.run).main()

/// Interleaves feeds fairly.
///
/// Rows go in order of age, but each row that a feed has already placed makes its next one count as older: by
/// 3 hours, then 9, 21, 45 and so on. So fresh news comes first, yet a few rows down every feed has its turn.
struct Mixer {
    /// One feed's items, in its own order, read only as far as they are needed.
    struct Lane {
        let feed: Int
        /// The time of the feed's newest item, which no item of it can beat.
        let newest: Int
        /// A ranking is as fresh as its newest story, all the way down.
        let isRanked: Bool
        var buffer: ArraySlice<Candidate> = []
        var loaded = 0
        var isExhausted = false
        var placed = 0

        /// The time that the lane's next row counts as having.
        fileprivate var priority: Int {
            let doublings = min(placed, 20)
            let handicap = 10_800 * ((1 << doublings) - 1) * (placed - doublings + 1)
            return (isRanked ? newest : buffer.first?.time ?? newest) - handicap
        }
    }

    /// Reads `count` more of a lane's items.
    let load: (_ lane: Lane, _ count: Int) throws -> [Candidate]

    func mix(_ lanes: [Lane], count: Int) throws -> [Candidate] {
        var lanes = lanes
        // Lanes by rising priority. An unread lane stands at its best case, and is read only on reaching the top.
        var queue: [(priority: Int, lane: Int)] = lanes.indices.map { (priority: lanes[$0].priority, lane: -$0) }
            .sorted(by: <)
        var filter = StoryFilter()
        var result: [Candidate] = []
        while result.count < count, let index = queue.popLast().map({ -$0.lane }) {
            if let candidate = lanes[index].buffer.popFirst() {
                if filter.admits(candidate) {
                    result.append(candidate)
                    lanes[index].placed += 1
                }
            } else if lanes[index].isExhausted {
                continue
            } else {
                let wanted = max(4, lanes[index].loaded * 2)
                let more = try load(lanes[index], wanted)
                lanes[index].buffer = more[...]
                lanes[index].loaded += more.count
                lanes[index].isExhausted = more.count < wanted
            }
            let entry = (priority: lanes[index].priority, lane: -index)
            var (low, high) = (0, queue.count)
            while low < high {
                let middle = (low + high) / 2
                if queue[middle] < entry { low = middle + 1 } else { high = middle }
            }
            queue.insert(entry, at: low)
        }
        return result
    }
}

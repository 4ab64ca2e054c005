/// Pairs arrivals with known posts, each at most once, in time that is linear in their number.
struct Pairing {
    let arrivals: [Arrival]
    let known: [KnownPost]
    /// The position in ``known`` of each arrival that has been recognised.
    private(set) var partners: [Int?]
    private var isTaken: [Bool]

    init(arrivals: [Arrival], known: [KnownPost]) {
        self.arrivals = arrivals
        self.known = known
        partners = Array(repeating: nil, count: arrivals.count)
        isTaken = Array(repeating: false, count: known.count)
    }

    var isComplete: Bool { !partners.contains(nil) || !isTaken.contains(false) }

    var pairs: [(Arrival, KnownPost)] {
        zip(arrivals, partners).compactMap { arrival, partner in partner.map { (arrival, known[$0]) } }
    }

    /// Pairs each arrival with the post that has its key, now or as an alias.
    mutating func pairByKey(if isSame: (Arrival, KnownPost) -> Bool) {
        guard !isComplete else { return }
        let byKey = Dictionary(known.indices.flatMap { post in known[post].keys.map { ($0, post) } }) { first, _ in
            first
        }
        for arrival in arrivals.indices where partners[arrival] == nil {
            guard let post = byKey[arrivals[arrival].traits.key], !isTaken[post] else { continue }
            if isSame(arrivals[arrival], known[post]) { pair(arrival, post) }
        }
    }

    /// Pairs those with equal signs, in order where several have one.
    mutating func pairAll(by sign: (PostTraits) -> some Hashable) {
        guard !isComplete else { return }
        var waiting = Dictionary(grouping: known.indices.reversed().filter { !isTaken[$0] }) { sign(known[$0].traits) }
        for arrival in arrivals.indices where partners[arrival] == nil {
            if let post = waiting[sign(arrivals[arrival].traits)]?.popLast() { pair(arrival, post) }
        }
    }

    /// Pairs an arrival with a post if nothing else on either side has their sign.
    ///
    /// What several posts have in common says nothing about any of them.
    ///
    /// - Parameters:
    ///   - least: How many such pairs there must be for any to count.
    ///   - sign: `nil` for a post that lacks what the sign is made of.
    mutating func pairUnique<Sign: Hashable>(
        among isCandidate: (KnownPost) -> Bool = { _ in true }, least: Int = 1, by sign: (PostTraits) -> Sign?,
        if isSame: (Arrival, KnownPost) -> Bool
    ) {
        guard !isComplete else { return }
        let posts = Dictionary(grouping: known.indices.filter { isCandidate(known[$0]) }) { sign(known[$0].traits) }
        let groups = Dictionary(grouping: arrivals.indices) { sign(arrivals[$0].traits) }
        let found = groups.compactMap { sign, group -> (arrival: Int, post: Int)? in
            guard sign != nil, group.count == 1, let rivals = posts[sign], rivals.count == 1 else { return nil }
            let isFree = partners[group[0]] == nil && !isTaken[rivals[0]]
            return isFree && isSame(arrivals[group[0]], known[rivals[0]]) ? (group[0], rivals[0]) : nil
        }
        guard found.count >= least else { return }
        for (arrival, post) in found { pair(arrival, post) }
    }

    private mutating func pair(_ arrival: Int, _ post: Int) {
        partners[arrival] = post
        isTaken[post] = true
    }
}

import Parsing

/// Works out which post answers which, on a page that nests each reply inside its parent's branch.
enum PostNesting {
    /// For each post, the position of the post that it is nested under.
    static func parents(of posts: [ForumPost], in survey: PageSurvey) -> [Int?] {
        var open: [(number: Int, branch: Element)] = []
        return zip(posts.indices, branches(of: posts, in: survey)).map { number, branch in
            while let last = open.last, !last.branch.holds(posts[number].text) { open.removeLast() }
            defer { open.append((number, branch)) }
            return open.last?.number
        }
    }

    /// For each post, the largest element that it begins and in which all other posts lie deeper.
    private static func branches(of posts: [ForumPost], in survey: PageSurvey) -> [Element] {
        var depths = ElementTable(for: survey.page, filledWith: 0)
        for element in survey.elements { depths[element] = element.parent.map { depths[$0] + 1 } ?? 0 }

        var later: [Element] = []
        let branches = posts.indices.reversed().map { number in
            let post = posts[number]
            while let next = later.last, depths[next] > depths[post.text] { later.removeLast() }
            let bounds = [posts[..<number].last?.text, later.last].compactMap(\.self)
            later.append(post.text)
            let wrappers = post.frame.ancestors.prefix { wrapper in !bounds.contains(where: wrapper.holds) }
            return wrappers.last ?? post.frame
        }
        return branches.reversed()
    }
}

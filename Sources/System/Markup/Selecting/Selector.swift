import AggKit

/// A CSS selector list.
package struct Selector: Sendable {
    enum Combinator: Sendable {
        case descendant, child, nextSibling, laterSibling
    }

    enum Condition: Sendable {
        case name(String)
        case className(String)
        /// `comparison` is the character before the `=`, or `=` itself; without one the attribute need only exist.
        case attribute(String, comparison: Character?, value: String)
        /// The element's place among its siblings is `step × n + offset`.
        case position(step: Int, offset: Int, ofType: Bool, fromEnd: Bool)
        case not(Selector)
        case has(Selector)
    }

    /// Conditions on one element, and how it relates to the elements matched by the step before.
    struct Step: Sendable {
        var combinator = Combinator.descendant
        var conditions: [Condition] = []
    }

    let alternatives: [[Step]]

    /// The descendants of `scope` that match, in document order.
    package func matches(in scope: Element) -> [Element] {
        var places = SiblingPlaces()
        let found = alternatives.flatMap { steps in
            steps.reduce([scope]) { anchors, step in
                Self.candidates(from: anchors, by: step.combinator).filter { element in
                    step.conditions.allSatisfy { $0.holds(for: element, places: &places) }
                }
            }
        }
        return Set(found).sorted { $0.index < $1.index }
    }

    /// The first match from `row` or, failing that, the row itself if it is described.
    package func part(of row: Element) -> Element? { matches(in: row).first ?? (describes(row) ? row : nil) }

    /// Works forwards from sets of elements, so no selector can cause backtracking.
    private static func candidates(from anchors: [Element], by combinator: Combinator) -> [Element] {
        switch combinator {
        case .child: return anchors.flatMap(\.children).sorted { $0.index < $1.index }
        case .nextSibling: return anchors.compactMap(\.nextSibling).sorted { $0.index < $1.index }
        case .laterSibling:
            var seen: Set<Element> = []
            for anchor in anchors {
                var current = anchor
                while let next = current.nextSibling, seen.insert(next).inserted { current = next }
            }
            return seen.sorted { $0.index < $1.index }
        case .descendant:
            var covered = 0
            return anchors.flatMap { anchor -> [Element] in
                guard anchor.index >= covered else { return [] }
                covered = anchor.end
                return Array(anchor.descendants)
            }
        }
    }

    /// Whether `element` itself meets the last step of an alternative.
    package func describes(_ element: Element) -> Bool {
        var places = SiblingPlaces()
        return describes(element, places: &places)
    }

    fileprivate func describes(_ element: Element, places: inout SiblingPlaces) -> Bool {
        alternatives.contains { $0.last?.conditions.allSatisfy { $0.holds(for: element, places: &places) } == true }
    }
}

extension Selector.Condition {
    fileprivate func holds(for element: Element, places: inout SiblingPlaces) -> Bool {
        switch self {
        case .name(let name): return element.name == name
        case .className(let name): return element.hasClass(name)
        case .not(let selector): return !selector.describes(element, places: &places)
        case .has(let selector): return !selector.matches(in: element).isEmpty
        case .attribute(let name, let comparison, let wanted):
            guard let value = element[name] else { return false }
            return switch comparison {
            case "=": value == wanted
            case "^": value.hasPrefix(wanted)
            case "$": value.hasSuffix(wanted)
            case "*": value.contains(wanted)
            case "~": value.split(separator: " ").contains(wanted[...])
            case "|": value == wanted || value.hasPrefix(wanted + "-")
            default: true
            }
        case .position(let step, let offset, let ofType, let fromEnd):
            guard let place = places.place(of: element, amongItsType: ofType) else { return false }
            let distance = (fromEnd ? place.fromEnd : place.fromStart) - offset
            return step == 0 ? distance == 0 : distance % step == 0 && distance / step >= 0
        }
    }
}

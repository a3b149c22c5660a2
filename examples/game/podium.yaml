# A racing game's leaderboards. An event is one race, and a race that is voided leaves them all.
tables:
  - database: game
    table: races
    schema:
      type: MULTI_EDGE
      id: {field: race}
      deleteWhen: voided:eq:true
    groups:
      - type: MAX
        valueField: score
        fields:
          - name: at
            bucket: {format: YYYY-ww, startsAt: "MONDAY 06:00"}
        aggregations:
          topk:
            # Each player's best score in each week. Of two equal ones, the earlier wins.
            - topk: weekly
              entity: __GLOBAL__
              dimension: player
              ties: EARLIEST
              periods: {retention: 400d, closeAfter: 1h} # final an hour after its end
              notify: 3 # the feed tells when the first three change

      - type: SUM
        valueField: score - coalesce(penalty, 0)
        fields:
          - name: at
            bucket:
              seasons:
                - {name: winter, from: "2025-12-01", to: "2026-03-01"}
                - {name: spring, from: "2026-03-01", to: "2026-06-01"}
        aggregations:
          topk:
            # The points of a season. Equal points share a place.
            - {topk: season, entity: __GLOBAL__, dimension: player, places: SHARED, periods: {closeAfter: 1d}}

      - type: MIN
        unnest: laps
        valueField: laps
        aggregations:
          topk:
            # The hundred fastest laps of each track, ever.
            - {topk: fastest_lap, entity: track, dimension: player, order: ASC, keep: 100}

      - type: AVG
        valueField: stars
        aggregations:
          topk:
            # The best rated tracks, of those with three ratings or more.
            - {topk: best_rated, entity: __GLOBAL__, dimension: track, minCount: 3}

      - type: DISTINCT
        valueField: player
        aggregations:
          topk:
            # The tracks that most players have tried.
            - {topk: most_players, entity: __GLOBAL__, dimension: track}

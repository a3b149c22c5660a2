# Guilds, ranked by the points of their present members.
tables:
  - database: game
    table: players
    schema: {type: MULTI_EDGE, id: {field: name}}

  - database: game
    table: quests
    lookups:
      member: {table: players, by: player}
    groups:
      - type: SUM
        valueField: points
        aggregations:
          topk:
            - {topk: guilds, entity: __GLOBAL__, dimension: member.guild}
            - {topk: within_guild, entity: member.guild, dimension: player}

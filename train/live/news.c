#include "train/live/news.h"

void gait_news_trade(gait_news *news, gait_news *newer)
{
    const gait_news older = *news;
    *news = *newer;
    *newer = older;
    if (!news->history.kept) {
        news->history = older.history;
        newer->history = (gait_history){0};
    }
}

void gait_news_free(gait_news *news)
{
    gait_policy_free(&news->policy);
    gait_policy_free(&news->best);
    gait_history_free(&news->history);
}

package datasets

import (
	"strings"
	"testing"
)

const (
	aDay     = 24 * 3600 * 1_000_000
	year2024 = 1_704_067_200_000_000
)

// sessionsFrom gives one subject these sessions, a step apart from start.
func sessionsFrom(start, step int64, labels string) (recordings []Recording) {
	for i, label := range strings.Split(labels, "|") {
		r := typing("s", "ab").later(start + int64(i)*step)
		r.Session = label
		recordings = append(recordings, r)
	}
	return recordings
}

func orderOf(t *testing.T, options LabelOptions, recordings []Recording) string {
	t.Helper()
	d, err := tryBuild(Builder{Labels: options}, 0, recordings...)
	if err != nil {
		return err.Error()
	}
	return strings.Join(d.SessionOrder.Sessions, "|")
}

func TestSessionsGoByWhatTheirLabelsMean(t *testing.T) {
	for _, labels := range []string{
		"12/26/2023|1/2/2024|1/16/2024", "26/12/2023|02/01/2024|16/01/2024", "26.12.23|2.1.24|9.1.24", "12/26/23|1/2/24", "26/12/23|02/01/24",
		"12-26-2023|01-02-2024", "26122023|02012024", "20231226|20240102", "2023-12-26|2024-1-2|1/16/2024", "s_12_26_2023|s_01_02_2024",
		"26 Dec 2023|2 Jan 2024|1 Feb 2024", "Dec 26, 2023|January 2nd, 2024", "26-Dec-23|02-Jan-24", "26Dec2023|02Jan2024", "3. März 2024|1. April 2024",
		"Nov 2023|Dec 2023|Jan 2024", "11/2023|12/2023|01/2024", "Jan|Feb|Mar|Apr", "March|April|May", "Jan 30|Feb 6|Feb 13", "30-Jan|6-Feb", "Fall 2023|Spring 2024",
		"Tue, 26 Dec 2023|Mon, 1 Jan 2024", "1/16/2024 9:30 AM|1/16/2024 1:00 PM|1/17/2024 8:00 AM", "9am|1pm", "2024-01-16 pre|2024-01-16 post",
		"pre|post", "Pre-Test|Post-Test|Follow-up", "pretest|posttest", "preTask|postTask", "before|during|after", "pre1|pre2|post1|post2", "day1_pre|day1_post|day2_pre",
		"train1|train2|test1|test2", "training|validation|testing", "enroll|probe", "registration|login1|login2", "baseline|week2|week10|final", "practice|1|2",
		"first|second|third|fourth", "session one|session two|session three", "1st|2nd|10th", "morning|afternoon|evening", "Mon|Wed|Fri", "week1_fri|week2_mon",
		"day1|day2|week1|month1", "baseline|1 wk|1mo|3mo", "after 3 days|after 1 week", "week1_day6|week2_day1", "Q4 2023|Q1 2024", "122623|010224|011624", "261223|020124|160124", "231226|240102", "240102|240103|240201",
		"vorher|nachher", "gennaio|febbraio|marzo", "091512|101203", "100001|100002|100010", "101010|101011|101012", "202311|202312|202401",
		"12-28-2023_10-05|01-02-2024_09-30|01-19-2024_08-15", "28_12_2023_10_05|02_01_2024_09_30", "28. 12. 2023|2. 1. 2024", "12_28_23|01_14_24", "log_122823|log_011424",
		"Fri Dec 15 12:05:00 2023|Mon Jan  1 14:05:00 2024", "Dec 15 '23|Jan 1 '24", "week 50 2023|week 2 2024", "28.1.|3.2.", "Tue 28/01|Mon 03/02", "28/01 10:05|03/02 09:00",
		"-2|-1|0|1", "45258.125|45258.25|45258.5|45259", "1.9|1.10", "s1|S2|s3|S10", "30min|1h|12h|1d|2w", "old1|old2|old10", "Montag|Dienstag", "ref1|ref2|probe1", "s1-2-2024-01-05|s1-1-2024-02-01",
		"1a|1b|1d|1h|2a", "20240101.1|20240101.9|20240101.10", "1704067200.125|1704067200.5", "week0_2024|week1_2024", "1m|3m|12m",
		"01_01_01|01_01_02|01_02_01|01_02_02", "s_010101|s_010102|s_010201", "13_01_01|13_01_02|13_02_01|20_01_01|20_01_02",
		"a|b|c", "s2|s10", "test1|test2|test10", "1/1|1/2|2/1|2/2", "1.1|1.2|2.1", "happy|neutral|sad", "1_1_1|1_2_1|2_1_1", "12345678|23456789",
	} {
		if got := orderOf(t, LabelOptions{}, sessionsFrom(0, 0, labels)); got != labels {
			t.Errorf("%s: got %s", labels, got)
		}
	}
}

func TestSessionLabelsInDoubtNeedTimesOrTheUser(t *testing.T) {
	for _, labels := range []string{
		"02/01/2024|01/02/2024", "Nov|Dec|Jan", "Dec 26|Jan 2", "12/26|01/02", "Fri|Mon", "pre|task|post", "train|gallery", "1_train|2_train|1_test|2_test",
		"12/26/2023|1/2/2024|extra", "morning1|evening1|morning2|evening2", "1d|1w|1m|3m",
	} {
		if got := orderOf(t, LabelOptions{}, sessionsFrom(0, 0, labels)); !strings.Contains(got, "order=name") {
			t.Errorf("%s: got %s", labels, got)
		}
		wantEqual(t, orderOf(t, LabelOptions{}, sessionsFrom(year2024, aDay, labels)), labels)
	}
	wantEqual(t, orderOf(t, LabelOptions{Dates: "dmy"}, sessionsFrom(0, 0, "02/01/2024|01/02/2024")), "02/01/2024|01/02/2024")
	wantEqual(t, orderOf(t, LabelOptions{Dates: "mdy"}, sessionsFrom(0, 0, "02/01/2024|01/02/2024")), "01/02/2024|02/01/2024")
}

func TestOnlyCalendarTimesOrderSessions(t *testing.T) {
	wantEqual(t, orderOf(t, LabelOptions{}, sessionsFrom(year2024, aDay, "3|1|2")), "3|1|2")
	wantEqual(t, orderOf(t, LabelOptions{Order: "name"}, sessionsFrom(year2024, aDay, "3|1|2")), "1|2|3")
	wantEqual(t, orderOf(t, LabelOptions{}, sessionsFrom(0, aDay, "3|1|2")), "1|2|3")
	wantEqual(t, orderOf(t, LabelOptions{}, sessionsFrom(year2024, 1000, "3|1|2")), "1|2|3") // clocks that all start at one date
	// Labels stay where the order does, and so does the fingerprint.
	wantEqual(t, build(t, sessionsFrom(year2024, aDay, "a|b")...).Fingerprint, build(t, sessionsFrom(0, 0, "a|b")...).Fingerprint)
}

func FuzzSessionLabels(f *testing.F) {
	f.Add("12/26/2023 1:00 PM|2nd Jan 24|pre-test")
	f.Fuzz(func(t *testing.T, text string) {
		recordings := sessionsFrom(0, 0, text)
		labels := strings.Split(text, "|")
		if order, _ := newMeanings(recordings, "").order(labels); len(order) != len(labels) {
			t.Errorf("%d places for %d labels", len(order), len(labels))
		}
	})
}
